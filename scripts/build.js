// Builds the npm package into dist/: the wasm, the JavaScript and the type declarations.
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, rmSync } from "node:fs";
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
  target: ["es2022", "safari15", "chrome89"],
  define: { BUILD_ID: JSON.stringify(buildId) },
  plugins: [goGlue],
});

// The host shares nothing with the store. Its one library is bundled, so the package has no dependencies.
await build({
  ...shared,
  entryPoints: { capacitor: "capacitor-plugin/host/index.ts", bundled: "capacitor-plugin/host/bundled.ts" },
  splitting: true,
  target: ["es2021", "safari15", "chrome105"],
  alias: { "set-cookie-parser": "./node_modules/set-cookie-parser/lib/set-cookie.js" },
});
const cookieLicence = readFileSync("node_modules/set-cookie-parser/LICENSE", "utf8");
appendFileSync("dist/NOTICES.txt", `\n----\n\nset-cookie-parser\n\n${cookieLicence}`);

await build({
  ...shared,
  entryPoints: { vite: "capacitor-plugin/plugin/vite.ts", esbuild: "capacitor-plugin/plugin/esbuild.ts" },
  splitting: true,
  platform: "node",
  target: "node20",
});

execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" });
