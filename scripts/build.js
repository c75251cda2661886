// Builds the npm package into dist/: the wasm, the JavaScript and the type declarations.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { build } from "esbuild";
import { buildWasm, goGlue, writeNotices } from "./wasm.js";

process.chdir(`${import.meta.dirname}/..`);
rmSync("dist", { recursive: true, force: true });
const buildId = buildWasm("dist/kv.wasm");
writeNotices("dist/NOTICES.txt");

const shared = { bundle: true, format: "esm", packages: "external", outdir: "dist", logLevel: "warning" };

// Entries share chunks, so a page has one runtime. All stay flat in dist/, beside kv.wasm.
await build({
  ...shared,
  entryPoints: {
    index: "web/index.ts",
    testing: "web/testing/index.ts",
    inspector: "web/inspector/index.ts",
    native: "capacitor-plugin/native/index.ts",
  },
  splitting: true,
  loader: { ".css": "text" },
  target: ["es2021", "safari15", "chrome89"],
  define: { BUILD_ID: JSON.stringify(buildId) },
  plugins: [goGlue],
});

execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" });
