// Which requests are the Worker's, and where each of those runs.
import { dispatch, isWithin, type Route } from "../http/routes.js";
import { resolve } from "../http/url.js";

/** Plain data, so that a Web Worker can be given it. */
export interface Rules {
  /** Tells one host from the next. */
  id: number;
  baseURL: string;
  appOrigin: string;
  deployedOrigin: string;
  /** Without routes, every request runs locally. */
  routes: Route[] | undefined;
  /** A remote request needs more than its address: a bearer token, or help past CapacitorHttp. */
  amendsRemote: boolean;
}

/** Where Capacitor serves the phone's files, its content providers and the proxy of CapacitorHttp. */
export const CAPACITOR_PATHS = "/_capacitor_";

/** Our own assets, with or without a bundler's hash. */
const ASSET = /\/(kv([-.][\w-]+)?\.wasm|kvwasm-NOTICES\.txt)$/;

export class Claims {
  readonly base: URL;
  private readonly path: string;
  private readonly roots: string[];

  constructor(readonly rules: Rules) {
    this.base = new URL(rules.baseURL);
    this.roots = [rules.appOrigin, this.base.origin, "capacitor://localhost"].map((origin) => `${origin}/`);
    this.path = this.base.pathname.replace(/\/$/, "");
  }

  owns(url: URL): boolean {
    const { href, pathname } = url;
    return (
      this.roots.some((root) => href.startsWith(root)) &&
      isWithin(this.path, pathname) &&
      !pathname.startsWith(CAPACITOR_PATHS) &&
      !(this.mayBeAppFile(url) && ASSET.test(pathname))
    );
  }

  /** Whether a URL of the Worker's could also be one of the app's own files, as when baseURL has no path. */
  mayBeAppFile(url: URL): boolean {
    return this.path === "" && url.href.startsWith(this.roots[0]);
  }

  /** A quick look at a text, such as markup, for URLs that may be the Worker's. */
  mayBeIn(text: string): boolean {
    return text.includes(this.path.slice(this.path.lastIndexOf("/") + 1));
  }

  /** Returns the full URL of a request that is the Worker's. */
  claim(input: RequestInfo | URL): URL | undefined {
    const url = resolve(input);
    return url && this.owns(url) ? url : undefined;
  }

  /**
   * Like `claim`, but leaves to the browser what it would deliver correctly by itself: a remote route
   * at the deployed Worker's own address. So a video there still streams, and needs no CORS.
   */
  claimUnlessDirect(method: string, input: string | URL): URL | undefined {
    const url = this.claim(input);
    return url && (this.isLocal(method, url) || url.origin !== this.rules.deployedOrigin) ? url : undefined;
  }

  isLocal(method: string, url: URL): boolean {
    const { routes } = this.rules;
    return !routes || dispatch(routes, method, url.pathname) === "local";
  }
}
