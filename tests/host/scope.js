// What bundled Worker code has in place of the page's globals.
import { assert } from "chai";
import { failure, json, withBuild } from "./helpers.js";

const likeWorkerd = (name) => async (setting) => {
  const path = `/api/platform/${name}`;
  const expected = await json(setting.deployed + path);
  await withBuild(setting, "solo", async () => assert.deepEqual(await json(path), expected));
};

export default {
  "Request keeps Cookie and Origin, as in workerd": likeWorkerd("requests"),
  "Response keeps Set-Cookie, as in workerd": likeWorkerd("responses"),

  "the page sees the headers as the Worker left them": (setting) =>
    withBuild(setting, "solo", async () => {
      for (const init of [{}, { signal: new AbortController().signal }]) {
        const response = await fetch("/api/platform/edited", init);
        assert.isNull(response.clone().headers.get("Cache-Control"));
        assert.equal((await response.blob()).type, "application/json");
      }
    }),

  "the Worker does not look like a page, and has its environment's `define`": (setting) =>
    withBuild(setting, "solo", async () => {
      assert.deepEqual(await json("/api/platform/globals"), ["undefined", "undefined", "workerd", "solo"]);
    }),

  async "the page's own globals stay as they are"(setting) {
    const globals = () => [Request, Response, caches, Object.getOwnPropertyNames(globalThis).join()];
    const before = globals();
    await withBuild(setting, "solo", async () => {
      assert.equal(Object.getPrototypeOf(await fetch("/api/x")), Response.prototype);
      assert.sameOrderedMembers(globals(), before);
    });
  },

  "a Worker that fetches its own address reaches the network": (setting) =>
    withBuild(setting, "solo", async () => {
      for (const by of ["bare", "global"]) {
        const seen = await json(`/api/platform/outbound?by=${by}`, { method: "POST", body: "ab" });
        assert.deepInclude(seen, { isResponse: true, method: "POST", body: [97, 98] });
        // The host would have sent the Worker's own origin.
        assert.include(seen.headers, { origin: location.origin, "via-worker": "yes" });
      }
    }),

  "ctx.abort fails a stream that the Worker is writing": (setting) =>
    withBuild(setting, "solo", async () => {
      const reader = (await fetch("/api/platform/aborted")).body.getReader();
      assert.equal((await failure(reader.read().then(() => reader.read()))).message, "enough");
    }),

  "caches.default always misses": (setting) =>
    withBuild(setting, "solo", async () => assert.equal(await json("/api/platform/cache"), "missed")),

  "cloudflare:workers gives this host's env and waitUntil": (setting) =>
    withBuild(setting, "solo", async ({ kv, runtime }) => {
      await fetch("/api/platform/later");
      await runtime.drain();
      assert.equal(await kv.get("later"), "done");
    }),
};
