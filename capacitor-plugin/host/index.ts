// kvwasm/capacitor as it is without the build plugin, which replaces this module with bundled.ts.

import { passedWorker } from "../runtime/passed-worker.js";
import { install } from "./install.js";
import type { WorkersCapacitorOptions, WorkersCapacitorRuntime } from "./types.js";

export type {
  GetToken,
  RemoteOptions,
  WorkerExport,
  WorkersCapacitorOptions,
  WorkersCapacitorRuntime,
} from "./types.js";

/** From now on, the Worker answers the page's requests at and below `baseURL`. */
export function workersCapacitor(options: WorkersCapacitorOptions): WorkersCapacitorRuntime {
  if (!options?.worker) {
    throw new TypeError(
      "workersCapacitor has no Worker: pass `worker`, or add workersCapacitorPlugin to the build, " +
        "or import workersCapacitor from the module that `npx kvwasm build` writes.",
    );
  }
  const worker = passedWorker(options.worker);
  return install(options, { start: async (env) => ({ worker, env }) });
}
