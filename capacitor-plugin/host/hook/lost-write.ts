// Capacitor's file server answers a write with 200 and the app's HTML, so one that no host takes must fail here.
import { isWrite } from "../../http/call.js";
import { onPhone } from "../../http/capacitor.js";
import { CAPACITOR_PATHS } from "../claims.js";

export function isAppOrigin({ href }: URL): boolean {
  return href.startsWith(`${globalThis.location?.origin}/`);
}

export function wouldBeLost(method: string, url: URL): boolean {
  // A Web Worker cannot see Capacitor, and has only the address to go by.
  const isFileServer = url.host === "localhost" && (onPhone() || !globalThis.document);
  return isFileServer && isWrite(method) && isAppOrigin(url) && !url.pathname.startsWith(CAPACITOR_PATHS);
}

export function writeIsLost(method: string, url: URL): Error {
  return new TypeError(
    `${method} ${url.pathname} was not sent, as no host is running and the app's own origin takes no writes. ` +
      "Call workersCapacitor in the app's first import. A service worker must ask the page to make the request.",
  );
}
