// Beacons and keepalive requests that outlive their page. Each export is a step between two reloads.
import { assert } from "chai";
import { LocalStorageKV, openFeature } from "kvwasm";
import { workersCapacitor } from "kvwasm/capacitor";
import { CapacitorKV } from "kvwasm/native";
import { hidden, sleep, storageKeys } from "../support/store.js";
import { baseURL, failure, json, until, using } from "./helpers.js";
import frozen from "./testdata/outbox.json";

/** It needs a task before it writes, as any Worker that reads a body does. */
const worker = {
  async fetch(request, { KV }, ctx) {
    const log = async () => (await KV.get("log", "json")) ?? [];
    if (request.method === "GET") return Response.json(await log());
    const type = request.headers.get("Content-Type")?.replace(/; boundary.*/, "");
    const body = type === "multipart/form-data" ? (await request.formData()).get("a") : await request.text();
    const line = [`${request.method} ${request.url.slice(baseURL.length)}`, type ?? "", body];
    await sleep(1);
    await KV.put("log", JSON.stringify([...(await log()), line]));
    ctx.waitUntil(sleep(5).then(() => KV.put("later", "done")));
    return new Response();
  },
};

const STORES = { LocalStorageKV, CapacitorKV };
const open = (store) => openFeature(new STORES[store]("outbox"));

function start(opening, options) {
  return workersCapacitor({ worker, baseURL, env: { KV: opening.then((kv) => kv.api) }, ...options });
}

function form() {
  const fields = new FormData();
  fields.set("a", "in a form");
  return fields;
}

const SENT = [
  ["POST /text?a", "text/plain;charset=UTF-8", "é"],
  ["POST /blob", "application/json", '{"a":"é"}'],
  ["POST /form", "multipart/form-data", "in a form"],
  ["PUT /bytes", "", "\0a"],
  ["PATCH /request", "text/plain;charset=UTF-8", "wrapped"],
];

/** Unless `opens`, the page goes while the store is still opening. */
export async function sendInPagehide(store, opens) {
  const runtime = start(opens ? open(store) : new Promise(() => {}));
  if (opens) await runtime.ready;
  const blob = new Blob(['{"a":', new TextEncoder().encode('"é"}')], { type: "application/json" });
  addEventListener("pagehide", () => {
    navigator.sendBeacon("/api/text?a", "é");
    navigator.sendBeacon(`${baseURL}/blob`, blob);
    navigator.sendBeacon("/api/form", form());
    fetch("/api/bytes", { method: "PUT", body: Uint8Array.of(0, 97), keepalive: true });
    fetch(new Request("/api/request", { method: "PATCH", body: "wrapped", keepalive: true }));
  });
}

/** The app's first request already finds them, in order. */
export async function expectOnce(store) {
  const opening = open(store);
  await using(start(opening), async (runtime) => {
    assert.deepEqual(await json("/api"), SENT);
    await runtime.drain();
  });
  await (await opening).dispose();
}

export async function clearAndExpectNone(store) {
  await using(await open(store), async (kv) => {
    await kv.clear();
    await using(start(Promise.resolve(kv)), async () => assert.isEmpty(await json("/api")));
  });
}

const waiting = async (kv) => (await hidden(kv.api).list({ prefix: "outbox:" })).keys.map(({ name }) => name);

const withHost = (test) => async () => {
  const errors = [];
  await using(await open("LocalStorageKV"), (kv) =>
    using(
      start(Promise.resolve(kv), { onBackgroundError: ({ message }) => errors.push(message) }),
      async (runtime) => {
        await runtime.ready;
        await test({ kv, runtime, errors });
      },
    ),
  );
};

function inPagehide(act) {
  const results = [];
  addEventListener("pagehide", () => results.push(act()), { once: true });
  dispatchEvent(new Event("pagehide"));
  dispatchEvent(new Event("pageshow"));
  return results[0];
}

export default {
  "a beacon is stored before its call returns, until its waitUntil work is done": withHost(
    async ({ kv, runtime }) => {
      navigator.sendBeacon("/api/a", "1");
      assert.lengthOf(storageKeys(), 1);
      await fetch("/api/b", { method: "POST", keepalive: true });
      assert.isNotEmpty(await waiting(kv));
      await runtime.drain();
      assert.deepEqual([await waiting(kv), await kv.api.get("later")], [[], "done"]);
    },
  ),

  "a page that lives on after pagehide delivers it, unless the store is cleared first": withHost(
    async ({ kv, runtime }) => {
      inPagehide(() => navigator.sendBeacon("/api/dropped"));
      await kv.clear();
      inPagehide(() => navigator.sendBeacon("/api/kept"));
      await runtime.drain();
      assert.deepEqual(await json("/api"), [["POST /kept", "", ""]]);
    },
  ),

  "what cannot be stored in pagehide is refused, and the error names the cause": withHost(
    async ({ errors }) => {
      const unknown = await new Response("a").blob();
      assert.isFalse(inPagehide(() => navigator.sendBeacon("/api", unknown)));
      assert.match(errors.join(), /cannot be kept.*`new Blob`/);
      const large = { method: "POST", body: "a".repeat(70_000), keepalive: true };
      assert.match((await failure(inPagehide(() => fetch("/api", large)))).message, /at most 64 KiB/);
      assert.isTrue(navigator.sendBeacon("/api/unknown", unknown));
      assert.isTrue((await fetch("/api/large", large)).ok);
    },
  ),

  "a host that takes over does not repeat what the last is still delivering": withHost(
    async ({ kv, runtime }) => {
      navigator.sendBeacon("/api/once");
      await using(start(Promise.resolve(kv)), async (second) => {
        await second.ready;
        await Promise.all([runtime.drain(), second.drain()]);
        assert.lengthOf(await json("/api"), 1);
      });
    },
  ),

  async "one that fails before the Worker has it is kept, and is delivered when the page is next shown"() {
    await using(await open("LocalStorageKV"), async (kv) => {
      await hidden(kv.api).put(frozen.name, frozen.text);
      const tokens = [() => Promise.reject(new Error("offline"))];
      const options = { getToken: () => tokens.pop()?.(), onBackgroundError() {} };
      await using(start(Promise.resolve(kv), options), async (runtime) => {
        await runtime.ready;
        assert.isEmpty(await json("/api"));
        await runtime.drain();
        await until(async () => {
          document.dispatchEvent(new Event("visibilitychange"));
          return (await waiting(kv)).length === 0;
        });
        assert.deepEqual(await json("/api"), [frozen.logged]);
      });
    });
  },

  async "the stored form is frozen"() {
    await using(await open("LocalStorageKV"), async (kv) => {
      await hidden(kv.api).put(frozen.name, frozen.text);
      await using(start(Promise.resolve(kv)), async (runtime) => {
        assert.deepEqual(await json("/api"), [frozen.logged]);
        await runtime.drain();
        const sending = fetch("/api/notes/1?a", { ...frozen.init, keepalive: true });
        const [name] = await waiting(kv);
        const text = await hidden(kv.api).get(name);
        assert.equal(text.replace(location.href, "capacitor://localhost/"), frozen.text);
        await Promise.all([sending, runtime.drain()]);
      });
    });
  },
};
