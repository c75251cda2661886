// Runs worker.js on real workerd, and prints its address.
import { build } from "esbuild";
import { startWorkerd } from "../support/workerd.js";

const { outputFiles } = await build({
  entryPoints: [`${import.meta.dirname}/worker.js`],
  bundle: true,
  format: "esm",
  write: false,
});
const names = Array.from({ length: 200 }, (_, i) => `KV${i}`);
console.log(`${await startWorkerd(outputFiles[0].text, names).ready}`);
