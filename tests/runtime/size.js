// Prints the gzipped bytes of the plain Hono Worker with the runtime, as an app would minify them.
// The rest of the host is left out: it is the same whatever the Worker uses.
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { workersCapacitorPlugin } from "kvwasm/esbuild";

const runtimeAlone = {
  name: "runtime-alone",
  setup(build) {
    const contents = `
      import { deviceCf } from "./cf.ts";
      import { deviceEnv } from "./env.ts";
      import { incomingRequest } from "./incoming.ts";
      import { release } from "./release.ts";
      import { runScheduled } from "./scheduled.ts";
      import { createScope } from "./scope.ts";
      import { checkWorker, invoke } from "./worker.ts";
      export const hostBundled = (...given) => [given, deviceCf, deviceEnv, release, createScope, checkWorker, incomingRequest, invoke, runScheduled];`;
    build.onLoad({ filter: /dist.bundled\.js$/ }, () => ({
      contents,
      resolveDir: `${import.meta.dirname}/../../capacitor-plugin/runtime`,
    }));
    build.onLoad({ filter: /dist.hook\.js$/ }, () => ({ contents: "" }));
    build.onResolve({ filter: /^\.\.\/http\// }, ({ path }) => ({ path, external: true }));
  },
};

const { outputFiles } = await build({
  absWorkingDir: `${import.meta.dirname}/workers/hono`,
  stdin: { contents: 'export { workersCapacitor } from "kvwasm/capacitor";' },
  bundle: true,
  minify: true,
  format: "esm",
  write: false,
  logLevel: "error",
  plugins: [
    runtimeAlone,
    workersCapacitorPlugin({
      worker: "worker.js",
      workerConfig: "wrangler.jsonc",
      execution: "local",
      kvExecution: { KV: "local" },
    }),
  ],
});
console.log(gzipSync(outputFiles[0].contents).length);
