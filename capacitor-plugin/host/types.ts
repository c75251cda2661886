// The public types of kvwasm/capacitor.

/**
 * A Worker's default export: an object with `fetch`, or a `WorkerEntrypoint` class.
 * The arguments are left open because Workers type them with Cloudflare's classes, not the DOM's.
 */
export type WorkerExport = Handler | (new (...args: never[]) => Handler);

interface Handler {
  fetch?(...args: never[]): unknown;
  scheduled?(...args: never[]): unknown;
}

/** Gives a bearer token, or nothing. It is not asked for a request that has an `Authorization` of its own. */
export type GetToken = () => string | null | undefined | Promise<string | null | undefined>;

export interface RemoteOptions {
  /** Where the deployed Worker is: HTTPS or loopback. The default is `baseURL`'s origin. */
  origin?: string | URL;
  /** Takes the place of the host's `getToken` for remote requests. */
  getToken?: GetToken;
}

export interface WorkersCapacitorOptions {
  /** The Worker, when the build plugin does not supply it. */
  worker?: WorkerExport;
  /** The Worker's address, such as `https://example.com/api`. */
  baseURL: string | URL;
  /**
   * The local KV namespaces, and the vars and other bindings that the Worker needs on the device. Each may be a promise,
   * and so may the whole: local requests wait for them. The first namespace keeps the cookies.
   */
  env?: object;
  /** Asked at each request to the Worker, local or remote, so that one sign-in holds for both. */
  getToken?: GetToken;
  remote?: RemoteOptions;
  /**
   * Hears of failures that no caller is told of: `waitUntil` work, a beacon, a stopped form or link, a cookie that
   * could not be stored, and the error behind a failed XMLHttpRequest or image.
   * The default is `console.error`.
   */
  onBackgroundError?(error: unknown): void;
}

export interface WorkersCapacitorRuntime {
  /** Settles when `env` has, and the Worker's module has run. Local requests made earlier wait for it. */
  ready: Promise<void>;
  /** Resolves when no local request, beacon, cron job or `waitUntil` work is left. */
  drain(): Promise<void>;
  /** Runs the Worker's `scheduled` handler now, with the local `env`, as the cloud would for this cron. */
  scheduled(cron: string): Promise<void>;
  /** Like `fetch`, but the deployed Worker answers, also for a local route. */
  fetchRemote(input: RequestInfo | URL, init?: RequestInit): Promise<Response>;
  /** Forgets the local Worker's cookies, and leaves the data. */
  clearCookies(): Promise<void>;
  /** Stops intercepting requests. A wrapper that was added after the host's stays in place. */
  dispose(): void;
}
