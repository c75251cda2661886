// Which URLs are the Worker's.
import { isWithin } from "../http/routes.js";
import { isHTTP, originOf, parseURL } from "../http/url.js";

/** Where Capacitor serves the phone's files, its content providers and the proxy of CapacitorHttp. */
const CAPACITOR_PATHS = "/_capacitor_";

export class WorkerAddress {
  readonly base: URL;
  private readonly path: string;
  private readonly roots: string[];

  constructor(baseURL: string | URL) {
    const base = parseURL(baseURL);
    if (!base || !isHTTP(base)) {
      throw new TypeError(
        `baseURL must be a full address such as "https://example.com/api", not "${baseURL}".`,
      );
    }
    this.base = base;
    const origins = [originOf(globalThis.location ?? base), base.origin, "capacitor://localhost"];
    this.roots = origins.map((origin) => `${origin}/`);
    this.path = base.pathname.replace(/\/$/, "");
  }

  owns({ href, pathname }: URL): boolean {
    return (
      this.roots.some((root) => href.startsWith(root)) &&
      isWithin(this.path, pathname) &&
      !pathname.startsWith(CAPACITOR_PATHS)
    );
  }

  /** Whether a URL of the Worker's could also be one of the app's own files, as when baseURL has no path. */
  mayBeAppFile({ href }: URL): boolean {
    return this.path === "" && href.startsWith(this.roots[0]);
  }

  /** Resolves fetch's first argument as fetch would, and returns the URL if it is the Worker's. */
  claim(input: RequestInfo | URL): URL | undefined {
    const page = globalThis.document?.baseURI ?? globalThis.location?.href;
    const url = parseURL(input instanceof Request ? input.url : input, page);
    return url && this.owns(url) ? url : undefined;
  }
}
