// Runs worker.js on real workerd, and prints its address.
import { build } from "esbuild";
import { Miniflare } from "miniflare";

const { outputFiles } = await build({
  entryPoints: [`${import.meta.dirname}/worker.js`],
  bundle: true,
  format: "esm",
  write: false,
});
const workerd = new Miniflare({
  modules: true,
  script: outputFiles[0].text,
  compatibilityDate: "2026-04-01",
  kvNamespaces: Array.from({ length: 200 }, (_, i) => `KV${i}`),
  cf: false,
});
console.log(`${await workerd.ready}`);
