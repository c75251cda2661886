// The public types of kvwasm/capacitor.

/**
 * A Worker's default export: an object with `fetch`, or a `WorkerEntrypoint` class.
 * The arguments are left open because Workers type them with Cloudflare's classes, not the DOM's.
 */
export type WorkerExport = Handler | (new (...args: never[]) => Handler);

interface Handler {
  fetch?(...args: never[]): unknown;
}

export interface RemoteOptions {
  /** Where the deployed Worker is: HTTPS or loopback. The default is `baseURL`'s origin. */
  origin?: string | URL;
  /** Gives the bearer token for each remote request that has no `Authorization` of its own. */
  getToken?(): string | null | undefined | Promise<string | null | undefined>;
}

export interface WorkersCapacitorOptions {
  /** The Worker, when the build plugin does not supply it. */
  worker?: WorkerExport;
  /** The Worker's address, such as `https://example.com/api`. */
  baseURL: string | URL;
  /** The local KV namespaces and the vars that the Worker needs on the device. */
  env?: object;
  remote?: RemoteOptions;
  /** Hears of `waitUntil` work that failed. The default is `console.error`. */
  onBackgroundError?(error: unknown): void;
}

export interface WorkersCapacitorRuntime {
  /** Settles when the Worker's module has run. Requests made earlier wait for it. */
  ready: Promise<void>;
  /** Resolves when no `waitUntil` work is left. */
  drain(): Promise<void>;
  /** Puts back the `fetch` that the host found. */
  dispose(): void;
}
