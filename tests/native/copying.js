import { expect } from "chai";
import { assertContract, kvContract, runContract } from "kvwasm/testing";
import { digest, random, streamOf } from "../support/data.js";
import { copyFiles, interceptFiles, removeCopies } from "../support/files.js";
import { names, open, rejection, sleep, snapshot } from "../support/store.js";
import {
  afterAWipe,
  current,
  files,
  openCopied,
  pairs,
  rewind,
  untilFiles,
  using,
  valuesOf,
  withNoCopy,
} from "./support.js";

const mentions = async (text) => (await files()).some(([, data]) => atob(data).includes(text));

const arrival = (text) => untilFiles(() => mentions(text));

export default withNoCopy({
  async "it passes kvContract"() {
    async function openEmpty() {
      const kv = await openCopied();
      return { api: kv.api, dispose: () => kv.clear().then(kv.dispose) };
    }
    assertContract(await runContract({ open: openEmpty }, kvContract));
  },

  async "a namespace of LocalStorageKV is adopted whole, and its later changes too"() {
    const plain = await open();
    await plain.import(pairs({ a: "1", b: "2", c: "3" }));
    expect(await current()).to.equal("a=1 b=2 c=3");
    await plain.api.delete("b");
    expect(await current()).to.equal("a=1 c=3");
    expect(await afterAWipe()).to.equal("a=1 c=3");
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

  async "an origin that comes back does not overwrite the copy"() {
    await using((kv) => kv.import(pairs({ kept: "old", deleted: "old" })));
    const abandoned = snapshot();
    localStorage.clear();
    await using((kv) => Promise.all([kv.api.put("kept", "new"), kv.api.delete("deleted")]));
    await rewind({ storage: abandoned, files: await files() });
    expect([await current(), await afterAWipe()]).to.eql(["kept=new", "kept=new"]);
  },

  async "the copy follows unasked, and at once when the app is hidden"() {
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

  async "reads and writes do not wait for the copy"() {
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
      expect([await mentions("secret"), localStorage.length]).to.eql([false, 1]);
    });
  },

  async "a small write is a small file, and overwrites do not pile up"() {
    await using(async (kv) => {
      const r = random(1);
      for (let i = 0; i < 40; i++) await kv.api.put(`k${i}`, r.bytes(10_000));
      await kv.flush();
      const written = [];
      const stop = interceptFiles((method, { data }) => method === "writeFile" && written.push(data.length));
      await kv.api.put("small", "v").then(kv.flush).finally(stop);
      expect(Math.max(...written)).to.be.within(1, 200);

      for (let i = 0; i < 120; i++) {
        await kv.api.put(`k${i % 40}`, r.bytes(10_000)).then(kv.flush);
        const sizes = (await copyFiles()).map(({ size }) => 0.75 * size);
        expect(sizes.reduce((a, b) => a + b)).to.be.below(2.1 * 400_000);
      }
    });
  },

  async "a copy whose files are removed under a running app is made again"() {
    await using(async (kv) => {
      await kv.api.put("a", "1").then(kv.flush);
      await removeCopies();
      await kv.api.put("b", "2");
    });
    expect(await afterAWipe()).to.equal("a=1 b=2");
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
    const [one, other] = [await openCopied(), await openCopied()];
    await other.api.put("secret", "v");
    localStorage.clear();
    await one.clear();
    await Promise.all([one.dispose(), other.dispose()]);
    expect([await current(), await mentions("secret")]).to.eql(["", false]);
  },

  async "two handles share one copy, with Web Locks or without"() {
    for (const locks of [navigator.locks, undefined]) {
      Object.defineProperty(navigator, "locks", { value: locks, configurable: true });
      const handles = await Promise.all([openCopied(), openCopied()]);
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
  await removeCopies();
  const kv = await openCopied();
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
    expect(localStorage.length, "a record and the marker").to.equal(2);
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

export const openingError = () => rejection(openCopied()).then(({ name, message }) => `${name}: ${message}`);
