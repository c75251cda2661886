// Usage: node serve.js OUT. Builds the app into OUT, and then prints the address of Vite's dev server for it.
// A request for /touch has that server reload start.js, as if it had been saved.
import { join } from "node:path";
import * as esbuild from "esbuild";
import { workersCapacitorPlugin as forEsbuild } from "kvwasm/esbuild";
import { workersCapacitorPlugin } from "kvwasm/vite";
import { build, createServer } from "vite";

const [outDir] = process.argv.slice(2);
const root = import.meta.dirname;
const options = { worker: "worker.js", execution: "local", kvExecution: { KV: "local" } };
const config = () => ({
  root,
  configFile: false,
  logLevel: "error",
  cacheDir: join(outDir, ".cache"),
  plugins: [workersCapacitorPlugin(options)],
});

// A chunk of its own runs before any of the entry's code.
const output = { codeSplitting: { groups: [{ name: "vendor", test: /library/ }] } };
await build({ ...config(), base: "./", build: { outDir, emptyOutDir: true, rolldownOptions: { output } } });

await esbuild.build({
  absWorkingDir: root,
  entryPoints: ["saves-first.js", "thread.js"],
  bundle: true,
  splitting: true,
  format: "esm",
  outdir: join(outDir, "esbuild"),
  logLevel: "error",
  plugins: [forEsbuild(options)],
});

const touch = {
  name: "touch",
  configureServer: ({ middlewares, watcher }) =>
    void middlewares.use("/touch", (_, response) => {
      watcher.emit("change", join(root, "start.js"));
      response.end();
    }),
};
const dev = config();
const server = await createServer({
  ...dev,
  plugins: [...dev.plugins, touch],
  server: { host: "127.0.0.1", port: 0 },
});
await server.listen();
console.log(server.resolvedUrls.local[0]);
