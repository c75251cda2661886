// Prints what `wrangler kv bulk put --local` stored in the folder that it is given, as an export would.
import { Miniflare } from "miniflare";

const workerd = new Miniflare({
  modules: true,
  script: "export default {}",
  kvNamespaces: ["KV"],
  kvPersist: `${process.argv[2]}/v3/kv`,
  cf: false,
});
const kv = await workerd.getKVNamespace("KV");
const entries = [];
for (const { name, ...rest } of (await kv.list()).keys) {
  entries.push({ key: name, value: Buffer.from(await kv.get(name, "arrayBuffer")).toString(), ...rest });
}
console.log(JSON.stringify(entries));
await workerd.dispose();
