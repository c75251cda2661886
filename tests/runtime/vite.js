// Usage: node vite.js APP. Builds the app in the folder APP, prints where its source map puts the Worker's
// `throw` to APP/mapped.json, and then serves it with Vite's dev server, less two of the Worker's files.
import { globSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { join } from "node:path";
import { workersCapacitorPlugin } from "kvwasm/vite";
import { build, createServer } from "vite";

const [app] = process.argv.slice(2);
const config = () => ({
  root: join(app, "page"),
  configFile: false,
  logLevel: "silent",
  define: { __EDITION__: '"first"' },
  resolve: {
    alias: [
      { find: "@", replacement: join(app, "shared") },
      { find: /^~(.*)/, replacement: join(app, "shared/$1") },
    ],
  },
  plugins: [workersCapacitorPlugin({ worker: "../worker/index.ts", execution: "local" })],
});

await build({ ...config(), build: { sourcemap: true } });
const [script] = globSync(join(app, "page/dist/assets/index-*.js"));
const lines = readFileSync(script, "utf8").split("\n");
const line = lines.findIndex((text) => text.includes("thrown by the Worker"));
const map = new SourceMap(JSON.parse(readFileSync(`${script}.map`, "utf8")));
const { originalSource, originalLine } = map.findEntry(line, lines[line].indexOf("thrown by the Worker"));
writeFileSync(join(app, "mapped.json"), JSON.stringify({ file: originalSource, line: originalLine + 1 }));

for (const file of ["worker/late.ts", "shared/greeting.ts"])
  renameSync(join(app, file), join(app, `${file}.away`));
const server = await createServer({ ...config(), server: { host: "127.0.0.1", port: 0 } });
await server.listen();
console.log(server.resolvedUrls.local[0]);
