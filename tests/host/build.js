// Usage: node build.js OUT BUILDS. Makes each build of project/app.js in OUT/<bundler>/<name>/, and
// records what it printed in OUT/results.json. One process does them all, as Wrangler is slow to load.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { workersCapacitorPlugin as forEsbuild } from "kvwasm/esbuild";
import { workersCapacitorPlugin as forVite } from "kvwasm/vite";
import * as vite from "vite";

const root = join(import.meta.dirname, "project");

const bundlers = {
  async esbuild(options, outdir, print) {
    console.info = print;
    const { warnings } = await esbuild.build({
      absWorkingDir: root,
      entryPoints: ["app.js"],
      bundle: true,
      format: "esm",
      sourcemap: true,
      outdir,
      plugins: [forEsbuild(options)],
    });
    for (const { text } of warnings) print(text);
  },
  vite: (options, outDir, print) =>
    vite.build({
      root,
      configFile: false,
      customLogger: { ...vite.createLogger("silent"), info: print, warn: print },
      plugins: [forVite(options)],
      build: {
        outDir,
        emptyOutDir: true,
        sourcemap: true,
        rolldownOptions: {
          input: join(root, "app.js"),
          preserveEntrySignatures: "strict",
          output: { entryFileNames: "app.js" },
        },
      },
    }),
};

const [out, builds] = process.argv.slice(2);
const results = {};
for (const [name, { environment, ...options }] of Object.entries(JSON.parse(builds))) {
  process.env.CLOUDFLARE_ENV = environment ?? "";
  for (const [bundler, build] of Object.entries(bundlers)) {
    const result = { log: "" };
    const print = (line) => {
      result.log += `${line}\n`;
    };
    const all = { worker: "worker.js", workerConfig: "wrangler.jsonc", ...options };
    await build(all, join(out, bundler, name), print).catch((error) => {
      result.error = error.message;
    });
    results[`${bundler}/${name}`] = result;
  }
}
writeFileSync(join(out, "results.json"), JSON.stringify(results));
