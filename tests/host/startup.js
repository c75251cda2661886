// Starting the host before the store is open, and taking it away.
import { createAuthClient } from "better-auth/client";
import { assert } from "chai";
import { LocalStorageKV, openFeature } from "kvwasm";
import { BYTES, bytesOf, failure, json, probe, routed, starter, text, using } from "./helpers.js";

const open = (name = "host") => openFeature(new LocalStorageKV(name));

/** Every property that a transport may replace. */
function patchable() {
  const types = [Navigator, Element, ShadowRoot, HTMLFormElement, HTMLImageElement, HTMLMediaElement];
  const owners = [...types, HTMLVideoElement, HTMLSourceElement, HTMLTrackElement].map(
    (type) => type.prototype,
  );
  const parts = owners.flatMap((owner) => Object.values(Object.getOwnPropertyDescriptors(owner)));
  return [fetch, XMLHttpRequest, EventSource, Audio, ...parts.flatMap(Object.values)];
}

export default {
  async "a local request waits for the store, and a remote one does not"(setting) {
    const start = await starter(setting, "routes");
    for (const envOf of [(KV) => ({ KV }), (kv) => kv.then((KV) => ({ KV }))]) {
      const { promise: kv, resolve } = Promise.withResolvers();
      await using(start({ env: envOf(kv) }), async () => {
        const [early, dropped, remote] = [1, 2, 3].map(() => probe(kv, setting.deployed));
        const pending = fetch(`${setting.deployed}/api/local${early.query}`);
        await failure(fetch(`/api/local${dropped.query}`, { signal: AbortSignal.timeout(1) }));
        await fetch(`/api/team${remote.query}`);
        await using(await open(), async ({ api }) => {
          resolve(api);
          await pending;
          const changed = await Promise.all([early, dropped, remote].map((each) => each.changed()));
          assert.deepEqual(changed, [["device"], [], ["cloud"]]);
        });
      });
    }
  },

  async "a store that fails to open fails local requests, which never go to the cloud"(setting) {
    const start = await starter(setting, "routes");
    for (const [KV, message] of [
      [() => Promise.reject(new Error("no wasm")), /no wasm/],
      [async () => ({ api: {} }), /KV: kv.api/],
    ]) {
      await using(start({ env: { KV: KV() } }), async ({ ready }) => {
        const { query, changed } = probe(new Map(), setting.deployed);
        assert.match((await failure(ready)).message, message);
        assert.match((await failure(fetch(`${setting.deployed}/api/local${query}`))).message, message);
        assert.isEmpty(await changed());
      });
    }
  },

  async "better-auth's client saves fetch, and reaches this host and the next"(setting) {
    const start = await starter(setting, "routes");
    let client;
    for (const user of ["first", "second"]) {
      const opening = open(user);
      const KV = opening.then((kv) => kv.api);
      await using(start({ env: { KV } }), async () => {
        client ??= createAuthClient({ baseURL: `${setting.deployed}/api/local/auth` });
        const { query, changed } = probe(KV, setting.deployed);
        const fetchOptions = { query: Object.fromEntries(new URLSearchParams(query)) };
        await client.signIn.email({ email: "a@example.com", password: "secret", fetchOptions });
        assert.deepEqual(await changed(), ["device"]);
      });
      await (await opening).dispose();
    }
  },

  async "a host from another copy of the module replaces the first, as after a dev server's reload"(setting) {
    const [first, second] = await Promise.all(
      ["vite", "command"].map((bundler) => starter({ ...setting, bundler }, "routes")),
    );
    await using(await open("first"), async (one) =>
      using(await open("second"), async (other) => {
        const replaced = first({ env: { KV: one.api } });
        const saved = fetch;
        await using(second({ env: { KV: other.api } }), async () => {
          replaced.dispose();
          await saved("/api/local?write=KV&key=a");
          assert.deepEqual([await one.api.get("a"), await other.api.get("a")], [null, "written"]);
        });
      }),
    );
  },

  async "getToken serves both sides, unless remote.getToken is there"(setting) {
    const sent = async (area) => (await json(`/api/${area}/echo`)).headers.authorization;
    const expecting =
      (...tokens) =>
      async () =>
        assert.deepEqual([await sent("local"), await sent("team")], tokens);
    const getToken = async () => "both";
    await routed(expecting("Bearer both", "Bearer both"), { getToken })(setting);
    await routed(expecting("Bearer both", "Bearer own"), { getToken, remote: { getToken: () => "own" } })(
      setting,
    );
  },

  async "dispose puts everything back"(setting) {
    const before = patchable();
    await routed(() => assert.notSameOrderedMembers(patchable(), before))(setting);
    assert.sameOrderedMembers(patchable(), before);
  },

  async "dispose keeps a later wrapper, and a new host works beneath it"(setting) {
    const found = { fetch, XMLHttpRequest };
    const later = {};
    const reaches = async (probe, area) => {
      const { query, changed } = probe();
      await fetch(`${setting.deployed}/api/${area}${query}`);
      return changed();
    };
    try {
      await routed(() => {
        const inner = fetch;
        later.fetch = async (...args) => inner(new Request(...args));
        later.XMLHttpRequest = class extends XMLHttpRequest {};
        Object.assign(globalThis, later);
      })(setting);
      assert.include(globalThis, later);
      assert.deepEqual(await reaches(() => probe(new Map(), setting.deployed), "local"), ["cloud"]);
      await routed(async ({ probe }) => {
        assert.deepEqual(
          [await reaches(probe, "local"), await reaches(probe, "team")],
          [["device"], ["cloud"]],
        );
      })(setting);
    } finally {
      Object.assign(globalThis, found);
    }
  },

  "fetchRemote reaches the cloud for a local route, with the token": routed(
    async ({ runtime, probe, kv, thirdParty }) => {
      const { query, changed } = probe();
      const seen = await (await runtime.fetchRemote(`/api/local/echo${query}`)).json();
      assert.deepEqual([seen.headers.authorization, await changed()], ["Bearer token", ["cloud"]]);

      const init = { method: "PUT", body: new Blob([new Uint8Array(BYTES)], { type: "image/jpeg" }) };
      await runtime.fetchRemote(new Request("/api/local/file/seed", init));
      assert.equal(await text("/api/local/file/seed"), "no such file");
      await kv.put("seed", (await runtime.fetchRemote("/api/local/file/seed")).body);
      assert.deepEqual(await bytesOf(await kv.get("seed", "stream")), BYTES);

      assert.match((await failure(runtime.fetchRemote(thirdParty))).message, /only the Worker's URLs/);
    },
    { remote: { getToken: () => "token" } },
  ),

  "a Request's body has its length": routed(async () => {
    const seen = await json(new Request("/api/local/echo", { method: "POST", body: "é" }));
    assert.deepEqual([seen.body, seen.headers["content-length"]], [[0xc3, 0xa9], "2"]);
  }),
};
