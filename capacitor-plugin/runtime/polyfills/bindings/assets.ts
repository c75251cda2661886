// An `assets` binding, which serves the app's own files by Cloudflare's rules for HTML pages and missing files.
import { appFile } from "../shared/app-files.js";

interface Settings {
  html: "auto-trailing-slash" | "force-trailing-slash" | "drop-trailing-slash" | "none";
  notFound: "single-page-application" | "404-page" | "none";
}

interface Asset {
  file: Blob;
  /** The one path at which it is served. */
  path: string;
  status?: number;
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
    const found = (await find(pathname, this.#settings)) ?? (await substitute(pathname, this.#settings));
    if (!found) return new Response(null, { status: 404 });
    if (method !== "GET" && method !== "HEAD") return new Response(null, { status: 405 });

    const { file, path, status = 200 } = found;
    // In workerd the request that a Worker is given does not follow redirects. Only that one has `cf`.
    const follows = request.redirect === "follow" && (init?.redirect || !Reflect.get(request, "cf"));
    if (path !== pathname && !follows)
      return new Response(null, { status: 307, headers: { Location: path + search } });

    const headers = { "Cache-Control": "public, max-age=0, must-revalidate" };
    const response = new Response(file, { status, headers });
    return method === "HEAD" ? new Response(null, response) : response;
  }
}

async function find(pathname: string, { html }: Settings): Promise<Asset | undefined> {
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

/** What is served in place of a missing file. */
async function substitute(pathname: string, { notFound }: Settings): Promise<Asset | undefined> {
  const app = notFound === "single-page-application" && (await appFile("/index.html"));
  if (app) return { file: app, path: pathname };
  const folders = notFound === "404-page" ? pathname.split("/").slice(0, -1) : [];
  for (; folders.length > 0; folders.pop()) {
    const page = await appFile(`${folders.join("/")}/404.html`);
    if (page) return { file: page, path: pathname, status: 404 };
  }
  return undefined;
}

export const create = (settings: Settings) => new Fetcher(settings);
