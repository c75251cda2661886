// Serves the example app on loopback, with its Worker in workerd as the deployed one.
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, preview } from "vite";
import { deploy } from "./deploy.js";

const root = join(import.meta.dirname, "../capacitor-plugin/example");
const { path: outDir, remove } = mkdtempDisposableSync(join(tmpdir(), "kvwasm-demo-"));
process.on("exit", remove);

process.env.VITE_WORKER_ORIGIN = await deploy(join(root, "wrangler.jsonc"));
await build({ root, build: { outDir, emptyOutDir: true } });

// The notes belong to the origin, so the port stays the same from run to run.
const port = Number(process.env.PORT ?? 4173);
const { resolvedUrls } = await preview({ root, build: { outDir }, preview: { host: "127.0.0.1", port } });
console.log(`\nThe notes app is at ${resolvedUrls.local[0]} (Ctrl+C stops it)`);
