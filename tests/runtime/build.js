// Usage: node build.js OUT. Builds an app around each Worker into OUT/<name>/, and prints the warnings as JSON.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { workersCapacitorPlugin as forEsbuild } from "kvwasm/esbuild";
import { workersCapacitorPlugin as forVite } from "kvwasm/vite";
import * as vite from "vite";
import { filesOf } from "./where.js";

const [out] = process.argv.slice(2);
const root = import.meta.dirname;

const LOCAL_BINDINGS = {
  bindings: ["LIMITER", "TWIN", "OTHER", "VERSION", "ASSETS", "EVENTS"],
  lacking: ["EVENTS"],
  nitro: ["ASSETS"],
  sentry: ["CF_VERSION_METADATA"],
};

/** The others have bindings that only a server has, or list one route that does. */
const WHOLE = ["bindings", "nitro", "sentry"];

const optionsFor = (name) => ({
  ...filesOf(name),
  kvExecution: { KV: "local" },
  localBindings: LOCAL_BINDINGS[name],
  execution: WHOLE.includes(name)
    ? "local"
    : [
        { path: "/*", bindings: ["KV"] },
        ...(name === "lacking" ? [{ path: "/secret", bindings: ["KV", "TOKEN"] }] : []),
      ],
});

const warnings = {};
for (const name of readdirSync(join(root, "workers")).filter((name) => !name.endsWith(".js"))) {
  const result = await esbuild.build({
    absWorkingDir: root,
    entryPoints: ["app.js"],
    bundle: true,
    minify: true,
    format: "esm",
    outdir: join(out, name),
    assetNames: "assets/[name]",
    logLevel: "error",
    plugins: [forEsbuild(optionsFor(name))],
  });
  warnings[name] = result.warnings.map(({ text }) => text).join("\n");
}

// Vite has ideas of its own about `process`, `global` and Node's modules.
await vite.build({
  root,
  configFile: false,
  logLevel: "error",
  base: "./",
  plugins: [forVite(optionsFor("node"))],
  build: {
    outDir: join(out, "node-by-vite"),
    rolldownOptions: {
      input: join(root, "app.js"),
      preserveEntrySignatures: "strict",
      output: { entryFileNames: "app.js" },
    },
  },
});

console.log(JSON.stringify(warnings));
