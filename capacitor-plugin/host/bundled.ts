// kvwasm/capacitor as it is with the build plugin, whose generated module calls hostBundled.
import type { Route } from "../dispatch.js";
import { CookieJar } from "./cookies.js";
import { install } from "./install.js";
import { createScope, type Scope } from "./scope.js";
import type { WorkersCapacitorOptions, WorkersCapacitorRuntime } from "./types.js";
import { checkWorker } from "./worker.js";

/** All that the bundle knows of the Wrangler file and the plugin's options. */
export interface Manifest {
  routes: Route[];
  localKV: string[];
  serverBindings: string[];
}

/** Runs the Worker's module and passes on its default export. A network build has none. */
type Evaluate = (scope: Scope, exportDefault: (worker: unknown) => void) => Promise<void>;

export function hostBundled(
  options: WorkersCapacitorOptions,
  manifest: Manifest,
  evaluate?: Evaluate,
): WorkersCapacitorRuntime {
  if (options.worker) {
    throw new TypeError("workersCapacitorPlugin already supplies the Worker: do not pass `worker` as well.");
  }
  const env = deviceEnv(options.env ?? {}, manifest);
  return install(options, {
    env,
    routes: manifest.routes,
    cookieJar: (base) => new CookieJar(base),
    async load(network, waitUntil) {
      if (!evaluate) return undefined;
      let worker: unknown;
      await evaluate(createScope(env, network, waitUntil), (exported) => {
        worker = exported;
      });
      return checkWorker(worker);
    },
  });
}

function deviceEnv(given: object, { localKV, serverBindings }: Manifest): object {
  const env: Record<string, { get?: unknown } | undefined> = { ...given };
  for (const name of localKV) {
    if (typeof env[name]?.get !== "function") {
      throw new TypeError(
        `${name} is a local KV, but env.${name} is not a KV namespace: pass env: { ${name}: kv.api }.`,
      );
    }
  }
  for (const name of serverBindings) {
    Object.defineProperty(env, name, {
      enumerable: false, // Spreading env does not count as touching it.
      get() {
        throw new Error(
          `A route that runs on the device used env.${name}, which only the deployed Worker has. ` +
            `Add "${name}" to that route's \`bindings\` to send it there.`,
        );
      },
    });
  }
  return env;
}
