// The files that the app was built with.
import { decode } from "../../../http/url.js";

/** Capacitor also serves the phone's files and a proxy from the app's origin, and a dev server its whole disk. */
const NOT_THE_APPS = /^\/+(_capacitor_|@(fs|id)\/)/;

/** Capacitor answers a path without an extension with the app's page. On the web, the deployed Worker might. */
const FILE_NAME = /\.[^/]+$/;

/** Gives nothing if there is no such file. */
export async function appFile(pathname: string): Promise<Blob | undefined> {
  if (NOT_THE_APPS.test(decode(pathname)) || !FILE_NAME.test(pathname)) return undefined;
  const file = await read(pathname);
  if (!file?.type.startsWith("text/html")) return pathname.endsWith(".html") ? undefined : file;
  if (pathname === "/index.html") return file;
  // Some servers answer every path that they do not know with the app's page.
  const fallback = await read(pathname.replace(/[^/]*$/, "kvwasm-no-such-file.html"));
  return (await file.text()) === (await fallback?.text()) ? undefined : file;
}

async function read(pathname: string): Promise<Blob | undefined> {
  // On iOS a missing file is a network error.
  const response = await __scope.fetchFromApp(pathname).catch(() => undefined);
  if (!response?.ok) return undefined;
  // A server redirects to what it finds at another path.
  if (response.redirected && !pathname.endsWith("/index.html")) return undefined;
  return new Blob([await response.blob()], { type: response.headers.get("content-type") ?? "" });
}
