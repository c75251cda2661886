// kvwasm/capacitor as it is with the build plugin, whose generated module calls hostBundled.
import { deviceEnv, type Manifest } from "../runtime/env.js";
import { createScope, type Scope } from "../runtime/scope.js";
import { checkWorker } from "../runtime/worker.js";
import { install } from "./install.js";
import type { WorkersCapacitorOptions, WorkersCapacitorRuntime } from "./types.js";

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
  return install(options, {
    routes: manifest.routes,
    start(given, { network, background }) {
      const env = deviceEnv(given, manifest, background.onError);
      if (!evaluate) return Promise.resolve({ worker: undefined, env });
      let exported: unknown;
      const evaluated = evaluate(createScope(env, network, background.waitUntilUnowned), (value) => {
        exported = value;
      });
      return evaluated.then(() => ({ worker: checkWorker(exported), env }));
    },
  });
}
