// Prints what `wrangler kv bulk put --local` stored in the folder that it is given, as an export would.
import { startWorkerd } from "../support/workerd.js";

const workerd = startWorkerd("export default {}", ["KV"], {
  resourcePersistencePath: `${process.argv[2]}/v3`,
});
const kv = await workerd.getKVNamespace("KV");
const entries = [];
for (const { name, ...rest } of (await kv.list()).keys) {
  entries.push({ key: name, value: Buffer.from(await kv.get(name, "arrayBuffer")).toString(), ...rest });
}
console.log(JSON.stringify(entries));
await workerd.dispose();
