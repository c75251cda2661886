// Builds workers/nitro with Nitro itself, into the folder that NITRO_OUTPUT names.
import { join } from "node:path";
import { build, copyPublicAssets, createNitro, prepare } from "nitro/builder";

const dir = process.env.NITRO_OUTPUT;
const nitro = await createNitro({
  rootDir: join(import.meta.dirname, "workers", "nitro"),
  buildDir: `${dir}-build`,
  output: { dir },
  logLevel: 1,
});
await prepare(nitro);
await copyPublicAssets(nitro);
await build(nitro);
await nitro.close();
