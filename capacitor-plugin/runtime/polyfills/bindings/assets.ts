// An `assets` binding, which serves the app's own files by Cloudflare's rules for HTML pages and missing files.
import { appFile } from "../shared/app-files.js";

interface Settings {
  html: "auto-trailing-slash" | "force-trailing-slash" | "drop-trailing-slash" | "none";
  notFound: "single-page-application" | "404-page" | "none";
}

class Fetcher {
  readonly #settings: Settings;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  async fetch(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
    const request = new Request(input, init);
    const { method } = request;
    const { pathname, search } = new URL(request.url);
    const found = await find(pathname, this.#settings);
    const substitute = found ? undefined : await notFound(pathname, this.#settings);
    if (!found && !substitute) return new Response(null, { status: 404 });
    if (method !== "GET" && method !== "HEAD") return new Response(null, { status: 405 });
    if (!found) return withoutBodyFor(method, substitute as Response);

    // In workerd the request that a Worker is given does not follow redirects. Only that one has `cf`.
    const follows = request.redirect === "follow" && (init?.redirect || !Reflect.get(request, "cf"));
    if (found.path === pathname || follows) return withoutBodyFor(method, serve(found.file, 200));
    return new Response(null, { status: 307, headers: { Location: found.path + search } });
  }
}

/** Returns the file that a path asks for, and the one path at which that file is served. */
async function find(pathname: string, { html }: Settings): Promise<{ file: Blob; path: string } | undefined> {
  const isPage = html !== "none" && /(\/|\.html)$/.test(pathname);
  const exact = isPage ? undefined : await appFile(pathname);
  if (exact) return { file: exact, path: pathname };
  if (html === "none") return undefined;

  const stem = pathname.replace(/(\/index(\.html)?|\.html|\/)$/, "");
  const pages = [
    { name: `${stem}.html`, path: html === "force-trailing-slash" ? `${stem}/` : stem },
    { name: `${stem}/index.html`, path: html === "drop-trailing-slash" && stem ? stem : `${stem}/` },
  ];
  if (pathname.startsWith(`${stem}/`)) pages.reverse();
  for (const { name, path } of pages) {
    const file = name !== ".html" && (await appFile(name));
    if (file) return { file, path };
  }
  return undefined;
}

async function notFound(pathname: string, { notFound }: Settings): Promise<Response | undefined> {
  const app = notFound === "single-page-application" && (await appFile("/index.html"));
  if (app) return serve(app, 200);
  const folders = notFound === "404-page" ? pathname.split("/").slice(0, -1) : [];
  for (; folders.length > 0; folders.pop()) {
    const page = await appFile(`${folders.join("/")}/404.html`);
    if (page) return serve(page, 404);
  }
  return undefined;
}

function serve(file: Blob, status: number): Response {
  return new Response(file, { status, headers: { "Cache-Control": "public, max-age=0, must-revalidate" } });
}

const withoutBodyFor = (method: string, response: Response) =>
  method === "HEAD" ? new Response(null, response) : response;

export const create = (settings: Settings) => new Fetcher(settings);
