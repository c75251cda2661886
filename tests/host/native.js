// The host beside Capacitor's real bridge, with CapacitorHttp turned on.
import axios from "axios";
import { assert } from "chai";
import { openFeature } from "kvwasm";
import { CapacitorKV } from "kvwasm/native";
import {
  answering,
  BYTES,
  bytesOf,
  failure,
  json,
  next,
  photoForm,
  routed,
  starter,
  text,
  until,
  using,
} from "./helpers.js";

const bytes = () => new Uint8Array(BYTES);
const post = (body, init) => ({ method: "POST", body, duplex: "half", ...init });
const answer = (...args) => answering("team", ...args);

export default {
  "each route changes its own store, by fetch and by axios": routed(async ({ probe, deployed }) => {
    for (const send of [fetch, (url) => fetch(url, post("a")), axios.get, axios.post]) {
      for (const [area, store] of Object.entries({ local: "device", team: "cloud" })) {
        const { query, changed } = probe();
        await send(`${deployed}/api/${area}${query}`);
        assert.deepEqual(await changed(), [store]);
      }
    }
  }),

  "a remote body arrives intact, whatever holds it": routed(async ({ deployed }) => {
    const url = `${deployed}/api/team/echo`;
    for (const args of [
      [url, post(bytes())],
      [url, post(bytes().buffer)],
      [url, post(new Blob([bytes()], { type: "image/jpeg" }))],
      [url, post(new Blob([bytes()]).stream())],
      [url, post(bytes(), { headers: { "Content-Type": "application/json" } })],
      [new Request(url, post(bytes()))],
    ]) {
      assert.deepEqual((await json(...args)).body, BYTES);
    }
    assert.deepEqual((await axios.post(url, new Blob([bytes()]))).data.body, BYTES);
    assert.deepEqual(await json("/api/team/form", post(photoForm())), ["é", "a.jpg", BYTES]);

    const exact = '{"id": 12345678901234567890, "é": 1.50}';
    const seen = await json(url, post(new Blob([exact], { type: "application/json" })));
    assert.deepEqual([seen.body, seen.headers["content-type"]], [await bytesOf(exact), "application/json"]);
  }),

  "so do a response, an error, and the Worker's own fetch": routed(async ({ deployed }) => {
    assert.deepEqual(await bytesOf((await fetch("/api/team/mirror", post(bytes()))).body), BYTES);
    assert.equal((await fetch("/api/team/file/a", { method: "PUT", body: "a" })).status, 204);
    assert.equal(await text("/api/session/login", post("a")), "Forbidden");
    const relayed = await fetch(`/api/local/relay?to=${deployed}/api/team/mirror`, post(bytes()));
    assert.deepEqual(await bytesOf(relayed.body), BYTES);
  }),

  "a remote event stream opens while it is still being written": routed(async ({ deployed }) => {
    for (const origin of ["", deployed]) {
      const source = new EventSource(`${origin}/api/team/endless`);
      assert.equal((await next(source, "message")).data, "open");
      source.close();
    }
  }),

  async "on iOS that needs CORS, and the error says so"(setting) {
    const noCORS = { remote: { origin: setting.withoutCORS } };
    const opening = routed(
      () => fetch("/api/team", { headers: { Accept: "text/event-stream" } }),
      noCORS,
    )(setting);
    if (Capacitor.getPlatform() === "ios")
      assert.match((await failure(opening)).message, /allow .* with CORS/);
    else await opening;
  },

  "a 304 and a manual redirect are the server's own": routed(async ({ deployed }) => {
    const unchanged = await fetch(answer("", {}, 304), { headers: { "If-None-Match": '"a"' } });
    assert.equal(unchanged.status, 304);
    const moved = answer("", { Location: `${deployed}/api/team` }, 302);
    assert.equal(
      (await fetch(moved, { redirect: "manual" })).headers.get("Location"),
      `${deployed}/api/team`,
    );
    assert.match((await failure(fetch(moved, { redirect: "error" }))).message, /redirected/);
    assert.equal(await text(moved), "only the Worker says this");
  }),

  "JSON is the server's own, or the error names the cause": routed(async () => {
    const asJSON = (body) =>
      answer(body, { "Content-Type": "application/json", "Content-Encoding": "identity" });
    for (const body of ['{"a":[9007199254740991,"é"]}', '"a \\"quoted\\"\\nline"', "null", ""]) {
      assert.equal(await text(asJSON(body), post("a")), body);
    }
    const large = '{"id":12345678901234567890}';
    assert.match(
      (await failure(fetch(asJSON(large), post("a")))).message,
      /with 200, but CapacitorHttp.*2\^53/,
    );
    assert.equal(await text(asJSON(large), { headers: { "If-None-Match": '"a"' } }), large);
    const broken = await text(asJSON("{broken"), post("a")).catch(({ message }) => message);
    assert.match(broken, /^{broken$|CapacitorHttp has changed its JSON/);
  }),

  "a direct write through CapacitorHttp cannot take a local route to the cloud": routed(
    async ({ probe, deployed }) => {
      const [local, remote] = [probe(), probe()];
      const put = (area, { query }) =>
        Capacitor.Plugins.CapacitorHttp.put({ url: `${deployed}/api/${area}${query}` });
      assert.match((await failure(put("local", local))).message, /runs on the device.*Use fetch/);
      await put("team", remote);
      assert.deepEqual([await local.changed(), await remote.changed()], [[], ["cloud"]]);
    },
  ),

  async "a download names the cure, as the WebView saves no files"(setting) {
    const errors = [];
    const click = () =>
      Object.assign(document.createElement("a"), { href: "/api/local", download: "" }).click();
    await routed(click, { onBackgroundError: ({ message }) => errors.push(message) })(setting);
    assert.match(errors.join(), /saves no files.*Filesystem/);
  },

  async "an older bridge, which does not say whether CapacitorHttp is on, is asked"(setting) {
    const found = { prompt, CapacitorNativeConfig };
    // As Capacitor 7 answers on iOS. A newer one would show this in a dialog.
    const answer = (question) => `${question === '{"type":"CapacitorHttp"}'}`;
    Object.assign(globalThis, { prompt: answer, CapacitorNativeConfig: undefined });
    const test = async () =>
      assert.deepEqual(await bytesOf((await fetch("/api/team/mirror", post(bytes()))).body), BYTES);
    // Another build, as its host remembers the answer.
    await routed(test)({ ...setting, bundler: "esbuild" }).finally(() => Object.assign(globalThis, found));
  },

  async "newer bridges are not asked by prompt(), which would show a dialog"(setting) {
    const found = { prompt, CapacitorNativeConfig: globalThis.CapacitorNativeConfig };
    Object.assign(globalThis, { prompt: assert.fail, CapacitorNativeConfig: { httpEnabled: true } });
    const test = async () => assert.deepEqual((await json("/api/team/echo", post(bytes()))).body, BYTES);
    await routed(test)(setting).finally(() => Object.assign(globalThis, found));
  },

  "an abort rejects a remote request at once": routed(async ({ probe }) => {
    const { query, changed } = probe();
    const controller = new AbortController();
    const pending = failure(fetch(`/api/team/hang${query}`, post("a", { signal: controller.signal })));
    await until(async () => (await changed()).includes("cloud"));
    controller.abort();
    assert.equal((await pending).name, "AbortError");
  }),

  async "the device's cookies and the cloud's stay apart"(setting) {
    const start = await starter(setting, "solo");
    await using(start({ env: { KV: new Map() } }), async ({ fetchRemote }) => {
      await fetch("/api/session/raw/?set=device=1");
      await fetchRemote("/api/session/raw/?set=cloud=1");
      assert.equal(await text("/api/session/raw/"), "device=1");
      assert.equal(await (await fetchRemote("/api/session/raw/")).text(), "cloud=1");
    });
  },

  async "Capacitor's own paths are not the Worker's, even when baseURL has no path"(setting) {
    const { Filesystem } = Capacitor.Plugins;
    const { uri } = await Filesystem.writeFile({ path: "a.jpg", directory: "CACHE", data: "/9gAgA==" });
    const remote = { getToken: () => assert.fail("the file's path was on its way to the cloud") };
    await routed(
      async () => assert.deepEqual(await bytesOf((await fetch(Capacitor.convertFileSrc(uri))).body), BYTES),
      {
        baseURL: setting.deployed,
        remote,
      },
    )(setting);
  },
};

// One login, with an eviction and a reload between the steps.

const withBackup = (test) => async (setting) => {
  const start = await starter(setting, "solo");
  const opening = openFeature(new CapacitorKV("login"));
  await using(start({ env: { KV: opening.then((kv) => kv.api) } }), test);
  await (await opening).dispose();
};

export async function logInAndLoseStorage(setting) {
  await withBackup(() => json("/api/session/login", post(new URLSearchParams({ user: "zoë" }))))(setting);
  localStorage.clear();
}

export const stillLoggedIn = withBackup(async () =>
  assert.equal((await json("/api/session/me")).user, "zoë"),
);
