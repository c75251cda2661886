// Usage: node deploy.js OUT NAME. Builds a Worker with real Wrangler, runs that on workerd, and prints its address.
import { execFileSync } from "node:child_process";
import { globSync, readdirSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { unstable_getMiniflareWorkerOptions } from "wrangler";
import { filesOf } from "./where.js";

const [out, name] = process.argv.slice(2);
const { worker, workerConfig: config } = filesOf(name);
const wrangler = join(import.meta.dirname, "../../node_modules/wrangler/wrangler-dist/cli.js");

Object.assign(process.env, {
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_HIDE_BANNER: "true", // It would ask the registry for a newer version.
  WRANGLER_LOG: "error",
  WRANGLER_LOG_PATH: out,
  TOKEN: "passed", // The secret of workers/bundling.
});
execFileSync(process.execPath, [wrangler, "deploy", "--dry-run", "--config", config, "--outdir", out]);

// Wrangler copies each file that a rule matches, with its hash before its name.
const TYPES = { ".wasm": "CompiledWasm", ".bin": "Data", ".dat": "Data" };
const imported = readdirSync(out)
  .filter((file) => /^[\da-f]{40}-/.test(file))
  .map((file) => ({ type: TYPES[extname(file)] ?? "Text", path: join(out, file) }));
const path = join(out, basename(worker));
// Nitro has Wrangler upload its modules as they are.
const others = globSync(join(out, "**/*.mjs")).filter((file) => file !== path);
imported.push(...others.map((path) => ({ type: "ESModule", path })));

const options = convertV4MiniflareOptions({
  ...unstable_getMiniflareWorkerOptions(config).workerOptions,
  ...(name === "service-worker"
    ? { scriptPath: path, modulesRules: undefined } // Miniflare no longer takes these from Wrangler.
    : { modules: [{ type: "ESModule", path }, ...imported] }),
  modulesRoot: out,
  cf: false,
  unsafeTriggerHandlers: true, // For /cdn-cgi/local/scheduled.
  host: "127.0.0.1",
});
console.log((await new Miniflare(options).ready).origin);
