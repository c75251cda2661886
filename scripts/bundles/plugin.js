import { build } from "esbuild";
import { bundlePolyfills } from "./polyfills.js";

/** What runs in Node while an app is built, and the polyfills that it chooses from. */
export async function bundlePlugin(shared) {
  await bundlePolyfills(shared);
  await build({
    ...shared,
    entryPoints: { vite: "capacitor-plugin/build/vite.ts", esbuild: "capacitor-plugin/build/esbuild.ts" },
    platform: "node",
    target: "node26",
  });
}
