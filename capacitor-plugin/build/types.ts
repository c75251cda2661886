// The public types of kvwasm/vite and kvwasm/esbuild.

export interface RouteRule {
  /** The full pathname. `/api/notes/*` covers `/api/notes` and all below; `:id` is one segment. */
  path: string;
  /** The default is every method. `GET` covers `HEAD`. */
  method?: string;
  /** The bindings that the route uses. The default is every binding in the Wrangler file. */
  bindings?: readonly string[];
}

export interface WorkersCapacitorPluginOptions {
  /** The path of the Worker's entry file. */
  worker: string;
  /** The path of its Wrangler file. `CLOUDFLARE_ENV` picks a named environment. */
  workerConfig?: string;
  /** Which routes may run on the device. The default is `"network"`: none. */
  execution?: "network" | "local" | readonly RouteRule[];
  /** Where each KV namespace of the Wrangler file lives. */
  kvExecution?: Readonly<Record<string, "local" | "remote">>;
  /**
   * Other bindings that local routes may use. The device makes its own rate limiters, version metadata
   * and assets. The app passes any other in `env`.
   */
  localBindings?: readonly string[];
}
