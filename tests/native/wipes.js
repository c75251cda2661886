// Wipes of localStorage, and what must outlast them.
import { expect } from "chai";
import { CapacitorKV } from "kvwasm/native";
import { assertContract, kvContract, runContract } from "kvwasm/testing";
import { digest, random, streamOf } from "../support/data.js";
import { interceptFiles, removeFiles } from "../support/files.js";
import { names, open, rejection, sleep, snapshot, withClock } from "../support/store.js";
import {
  afterAWipe,
  current,
  files,
  holdFiles,
  inFastTime,
  mentions,
  openNative,
  pairs,
  paths,
  rewind,
  untilFiles,
  using,
  valuesOf,
  withNoFiles,
} from "./support.js";

const arrival = (text) => untilFiles(() => mentions(text));

export default withNoFiles({
  async "it passes kvContract"() {
    async function openEmpty() {
      const kv = await openNative();
      return { api: kv.api, dispose: () => kv.clear().then(kv.dispose) };
    }
    assertContract(await runContract({ open: openEmpty }, kvContract));
  },

  async "a namespace of LocalStorageKV is adopted whole, and that then refuses it by name"() {
    const plain = await open();
    await plain.import(pairs({ a: "1", b: "2", c: "3" })).then(plain.dispose);
    expect(await current()).to.equal("a=1 b=2 c=3");
    expect(await rejection(open(), /"test" .* CapacitorKV/)).to.include({ code: "ERR_VALUE_IN_FILE" });
    expect(await afterAWipe()).to.equal("a=1 b=2 c=3");
  },

  async "a wipe under a running app loses nothing"() {
    await using(async (kv) => {
      await kv.import(pairs({ old: "1", deleted: "2", "p:cleared": "3", changed: "4" }));
      await kv.flush();
      await kv.api.put("unflushed", "5");
      localStorage.clear();
      await kv.api.put("changed", "6");
      await kv.api.delete("deleted");
      await kv.clear({ prefix: "p:" });
      await kv.api.put("new", "7");
    });
    expect(await current()).to.equal("changed=6 new=7 old=1 unflushed=5");
    expect(await afterAWipe()).to.equal("changed=6 new=7 old=1 unflushed=5");
  },

  async "a Worker with a counter and an index goes on from where it was after a wipe"() {
    async function saveNote({ api }) {
      const id = Number(await api.get("counter")) + 1;
      await api.put("counter", `${id}`);
      await api.put(`note:${id}`, `text ${id}`);
      await api.put("index", JSON.stringify([...((await api.get("index", "json")) ?? []), id]));
    }
    await using(async (kv) => {
      for (let i = 0; i < 50; i++) await saveNote(kv);
      await kv.flush();
      const heard = [];
      kv.watch((change) => heard.push(change.key));
      localStorage.clear();
      await saveNote(kv);
      expect(await kv.api.get("index", "json")).to.have.length(51);
      expect([await kv.api.get("note:1"), heard]).to.eql(["text 1", ["counter", "note:51", "index"]]);

      localStorage.clear();
      expect(await kv.import(pairs({ "note:1": "seed" }), { overwrite: false })).to.include({ skipped: 1 });
    });
  },

  async "every kind of call answers after a wipe, and they keep their order"() {
    await using(async (kv) => {
      await kv.import(pairs({ a: "1", b: "2" })).then(kv.flush);
      const { cursor } = await kv.api.list({ limit: 1 });
      for (const call of [
        () => kv.api.get("b"),
        () => kv.api.get(["b"]).then((all) => all.get("b")),
        () => kv.api.getWithMetadata("b").then(({ value }) => value),
        () => kv.api.list({ cursor }).then(({ keys }) => keys[0].name === "b" && "2"),
        () => kv.export().then((all) => all[1].value),
        () =>
          kv
            .entries({ prefix: "b" })
            .next()
            .then(({ value }) => value.value),
        () => kv.usage().then(({ keys }) => `${keys}`),
      ]) {
        localStorage.clear();
        expect(await call(), `${call}`).to.equal("2");
      }
      localStorage.clear();
      const bytes = Uint8Array.of(120);
      const calls = [
        kv.api.get("a"),
        kv.api.put("a", bytes),
        kv.api.get("a"),
        kv.api.delete("a"),
        kv.api.get("a"),
      ];
      bytes[0] = 0;
      expect(await Promise.all(calls)).to.eql(["1", undefined, "x", undefined, null]);
    });
  },

  "a launch with the clock a year ahead, and a put, cost nothing": () =>
    withClock(async (clock) => {
      const value = "v".repeat(200_000);
      await using((kv) => kv.api.put("k", value, { expirationTtl: 30 * 86_400 }));
      clock.advance(365 * 86_400);
      await inFastTime(() =>
        using(async (kv) => {
          await kv.api.put("gone", "secret").then(kv.flush);
          await kv.api.delete("gone");
          await untilFiles(async () => !(await mentions("secret"))); // So all has been merged and swept.
        }),
      );
      clock.advance(-365 * 86_400);
      expect((await afterAWipe()) === `k=${value}`).to.equal(true);
    }),

  async "a deleted value leaves the files and the storage while the app runs"() {
    await inFastTime(() =>
      using(async (kv) => {
        await kv.import(pairs({ a: "secret", b: "kept" }));
        await kv.api.put("c", "secret").then(kv.flush);
        await Promise.all([kv.api.delete("a"), kv.api.put("c", "new")]);
        await untilFiles(async () => !(await mentions("secret")) && localStorage.length === 1);
      }),
    );
    expect(await afterAWipe()).to.equal("b=kept c=new");
  },

  async "a put is in the storage before the call returns"() {
    await using(async (kv) => {
      const put = kv.api.put("k", "saved in pagehide");
      expect(snapshot().join()).to.contain("saved in pagehide");
      await put;
    });
  },

  async "new namespaces can be opened at once"() {
    for (let round = 0; round < 5; round++) {
      const errors = [];
      const onError = (error) => errors.push(error);
      const kvs = await Promise.all(
        [0, 1, 2].map((i) => new CapacitorKV(`new ${round} ${i}`, { onError }).open()),
      );
      await Promise.all(kvs.map((kv) => kv.api.put("k", "v").then(kv.dispose)));
      expect(errors).to.eql([]);
    }
    expect(await paths(".manifest")).to.have.length(15);
  },

  async "an origin that comes back does not overwrite the files"() {
    await using((kv) => kv.import(pairs({ kept: "old", deleted: "old" })));
    const abandoned = snapshot();
    localStorage.clear();
    await using((kv) => Promise.all([kv.api.put("kept", "new"), kv.api.delete("deleted")]));
    await rewind({ storage: abandoned, files: await files() });
    expect([await current(), await afterAWipe()]).to.eql(["kept=new", "kept=new"]);
  },

  async "the files follow unasked, and at once when the app is hidden"() {
    await using(async (kv) => {
      await kv.api.put("unasked", "v");
      await arrival("unasked");

      const { setTimeout } = window;
      window.setTimeout = (run, ms) => (ms > 10 ? 0 : setTimeout(run, ms)); // Only hiding can start it now.
      await kv.api.put("hidden", "v");
      Object.defineProperty(document, "hidden", { value: true, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
      await arrival("hidden").finally(() => Object.assign(window, { setTimeout }) && delete document.hidden);
    });
  },

  async "reads and writes do not wait for a flush"() {
    await using(async (kv) => {
      const stalled = Promise.withResolvers();
      const stop = interceptFiles(() => stalled.promise);
      await kv.api.put("a", "1");
      const flushed = kv.flush();
      await sleep(20);
      await kv.api.put("b", "2");
      expect(await valuesOf(kv)).to.equal("a=1 b=2");
      stop();
      stalled.resolve();
      await flushed;
    });
    expect(await afterAWipe()).to.equal("a=1 b=2");
  },

  async "when clear() resolves, no file holds what was cleared"() {
    await using(async (kv) => {
      await kv.api.put("secret", "v").then(kv.flush);
      expect(await mentions("secret")).to.equal(true);
      await kv.clear();
      expect([await mentions("secret"), snapshot().join().includes("secret")]).to.eql([false, false]);
    });
  },

  async "a small write writes little"() {
    await using(async (kv) => {
      const r = random(1);
      for (let i = 0; i < 40; i++) await kv.api.put(`k${i}`, r.bytes(10_000));
      await kv.flush();
      let written = 0;
      const stop = interceptFiles((method, { data }) => {
        if (method === "writeFile") written += atob(data).length;
      });
      await kv.api.put("small", "v").then(kv.flush).finally(stop);
      expect(written).to.be.within(1, 2000);
    });
  },

  async "a kill that takes the storage back undoes no flush or clear, however slow the files then are"() {
    for (const [last, wanted] of [
      [(kv) => kv.api.put("k", "new"), "k=new"],
      [(kv) => kv.clear(), ""],
    ]) {
      const storage = await using((kv) => kv.api.put("k", "old").then(snapshot));
      await using(last);
      await rewind({ storage, files: await files() });
      await inFastTime(async () => {
        const { release } = holdFiles(() => true);
        const kv = await openNative();
        const reading = valuesOf(kv);
        expect(await Promise.race([reading, sleep(10_000)])).to.equal(undefined);
        release();
        expect([await reading, await kv.dispose(), kv.errors]).to.eql([wanted, undefined, []]);
      });
    }
  },

  async "a second opening after a wipe honours what the first has not yet saved"() {
    await using(async (kv) => {
      await kv.import(pairs({ changed: "old", deleted: "old", kept: "old" })).then(kv.flush);
      await kv.api.put("changed", "new");
      localStorage.clear();
      await kv.api.delete("deleted");
      expect(await current()).to.equal("changed=new kept=old");
    });
    expect(await afterAWipe()).to.equal("changed=new kept=old");
  },

  async "a logout through one handle is not undone by another"() {
    const [one, other] = [await openNative(), await openNative()];
    await other.api.put("secret", "v");
    localStorage.clear();
    await one.clear();
    await Promise.all([one.dispose(), other.dispose()]);
    expect([await current(), await mentions("secret")]).to.eql(["", false]);
  },

  async "two handles share one engine, with Web Locks or without"() {
    for (const locks of [navigator.locks, undefined]) {
      Object.defineProperty(navigator, "locks", { value: locks, configurable: true });
      const handles = await Promise.all([openNative(), openNative()]);
      await handles[0].clear();
      await Promise.all(handles.map((kv, i) => kv.api.put(`k${i}`, "v").then(kv.dispose)));
      expect([await afterAWipe(), handles.flatMap((kv) => kv.errors)]).to.eql(["k0=v k1=v", []]);
      await rejection(handles[0].flush(), /disposed/);
    }
    delete navigator.locks;
  },
});

const large = random(1).bytes(150_000);

export async function beforeEviction() {
  localStorage.clear();
  await removeFiles();
  const kv = await openNative();
  await kv.api.put("cleared", "v").then(() => kv.clear());
  await kv.api.put("🔑\0", streamOf(large), { metadata: { é: 1 }, expiration: 2_100_000_000 });
  await kv.api.put("expired", "v", { expirationTtl: 60 });
  await kv.api.put("deleted", "v").then(kv.flush);
  await kv.api.delete("deleted").then(kv.flush);
  localStorage.clear();
}

export async function afterEviction() {
  const later = Date.now() + 60_000;
  Date.now = () => later;
  await using(async ({ api }) => {
    expect((await api.list()).keys).to.eql([{ name: "🔑\0", expiration: 2_100_000_000, metadata: { é: 1 } }]);
    expect(digest(new Uint8Array(await api.get("🔑\0", "arrayBuffer")))).to.equal(digest(large));
  });
}

/** One of two tabs that open, write, flush and close as fast as they can. */
export function startWriting(tab) {
  globalThis.writing = (async () => {
    for (let round = 0; round < 4; round++) {
      await using(async (kv) => {
        for (let i = 10 * round; i < 10 * round + 10; i++) {
          await kv.api.put(`${tab}:${i}`, "v");
          await kv.api.put("shared", tab);
          if (i % 2) await kv.api.delete(`${tab}:${i - 1}`);
          await kv.flush();
        }
      });
    }
  })();
}

export function namesAfterAWipe() {
  localStorage.clear();
  return using((kv) => names(kv.api));
}

export const openingError = () => rejection(openNative()).then(({ name, message }) => `${name}: ${message}`);

/** What a kill must not undo. The storage has not yet saved any of this. */
export async function writeAfterAWipe(last) {
  const kv = await openNative();
  localStorage.clear();
  await kv.api.put("k", "old");
  await sleep(1500);
  await (last === "clear" ? kv.clear() : kv.api.put("k", "new").then(kv.flush));
}

export { current };
