// Runs a Wrangler project in workerd on loopback, as a stand-in for the deployed Worker.
import { build } from "esbuild";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { unstable_getMiniflareWorkerOptions } from "wrangler";

// The project's .env is Vite's. Wrangler would take it for the Worker's secrets.
process.env.CLOUDFLARE_LOAD_DEV_VARS_FROM_DOT_ENV = "false";

/** Resolves to the Worker's origin. Its stores are empty, and last as long as the process. */
export async function deploy(wranglerFile) {
  const { main, define, workerOptions } = unstable_getMiniflareWorkerOptions(wranglerFile);
  const { outputFiles } = await build({
    entryPoints: [main],
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*"],
    define,
    write: false,
  });
  const modules = [{ type: "ESModule", path: "worker.js", contents: outputFiles[0].text }];
  // Wrangler gives its options in the shape that Miniflare 4 took.
  const options = convertV4MiniflareOptions({ ...workerOptions, modules, cf: false, host: "127.0.0.1" });
  return (await new Miniflare(options).ready).origin;
}
