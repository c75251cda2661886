// A deployed Worker with the routes in the file that it is given, and the keys of catalog.js.
import { readFileSync } from "node:fs";
import { startWorkerd } from "../support/workerd.js";
import { CATALOG } from "./catalog.js";

const script = `${readFileSync(process.argv[2], "utf8")}
export default {
  async fetch(request, env) {
    const response = await seedRoutes(request, env);
    response.headers.set("Access-Control-Allow-Origin", "*");
    return response;
  },
};`;
const workerd = startWorkerd(script, ["KV"]);
const kv = await workerd.getKVNamespace("KV");
for (const { key, value, base64, ...options } of CATALOG) {
  await kv.put(key, base64 ? Uint8Array.fromBase64(value).buffer : value, options);
}
await kv.put("catalog:expiring", "soon", { expirationTtl: 90 });
await kv.put("private", "not for the app");
console.log((await workerd.ready).origin);
