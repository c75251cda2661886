// Where a Worker's files are. Nitro's own build has written its Worker to the folder that NITRO_OUTPUT names.
import { join } from "node:path";

export function filesOf(name) {
  const isNitro = name === "nitro";
  const folder = isNitro
    ? join(process.env.NITRO_OUTPUT, "server")
    : join(import.meta.dirname, "workers", name);
  return {
    worker: join(folder, isNitro ? "index.mjs" : "worker.js"),
    workerConfig: join(folder, isNitro ? "wrangler.json" : "wrangler.jsonc"),
  };
}
