// The entry for esbuild, which knows no pages, and no Web Workers but those that are entries too.
import { savedFetch } from "./library.js";
import { runtime } from "./start.js";

export async function statuses() {
  await runtime.ready;
  const thread = new Worker(new URL("thread.js", import.meta.url), { type: "module", name: "thread" });
  const { data } = await new Promise((resolve) => thread.addEventListener("message", resolve));
  return [data, (await savedFetch("/api/saved", { method: "PUT" })).status];
}
