// Two pages of one origin.
import { expect } from "chai";
import { drain } from "../support/data.js";
import { interceptFiles } from "../support/files.js";
import { names, open, rejection, sleep, until } from "../support/store.js";
import {
  afterAWipe,
  failure,
  holdFiles,
  inFastTime,
  mentions,
  openNative,
  untilFiles,
  using,
  valuesOf,
  withNoFiles,
} from "./support.js";

export { holdFiles, inFastTime, open, openNative };

/** Its listener comes before the store's own. */
export async function saveInPagehide() {
  addEventListener("pagehide", () => kv.api.put("draft", "saved"));
  const kv = await openNative();
}

/** Hides the page until it has let go of the namespace. */
export async function hide() {
  Object.defineProperty(document, "hidden", { value: true });
  document.dispatchEvent(new Event("visibilitychange"));
  await until(async () => (await navigator.locks.query()).held.length === 0);
}

/** Gives `body` this module as a second page has it. */
async function withOtherPage(body) {
  const html = await (await fetch("/")).text();
  const frame = Object.assign(document.createElement("iframe"), {
    srcdoc: html.slice(0, html.indexOf("<body>")),
  });
  await new Promise((resolve) => document.body.appendChild(frame).addEventListener("load", resolve));
  await body(await frame.contentWindow.eval('import("/tests/native/pages.js")')).finally(() =>
    frame.remove(),
  );
}

export default withNoFiles({
  async "a listing that another tab's delete upsets is made again, but not for ever"() {
    await using((kv) => kv.api.put("k", "v"));
    let upsets = 2;
    const upset = () => Promise.reject(new TypeError("a file has gone"));
    const stop = interceptFiles((method) => method === "readdir" && upsets-- > 0 && upset());
    try {
      expect(await afterAWipe()).to.equal("k=v");
      upsets = Infinity;
      localStorage.clear();
      const kv = await openNative();
      await rejection(kv.api.get("k"), /a file has gone/);
      await failure(kv.dispose());
    } finally {
      stop();
    }
  },

  "one that is stuck keeps the other waiting, which says so and then goes on": () =>
    withOtherPage(async (other) => {
      const theirs = await other.openNative();
      await theirs.api.put("paused", "1");
      const { held, release } = other.holdFiles((method) => method === "writeFile");
      const flushed = theirs.flush();
      await held;

      const kv = await inFastTime(async () => {
        const kv = await openNative();
        expect(await rejection(kv.api.put("mine", "1"), /another tab/)).to.include({ code: "ERR_BUSY" });
        return kv;
      });
      release();
      await kv.api.put("mine", "2");
      await Promise.all([flushed.then(theirs.dispose), kv.dispose()]);
      expect(await afterAWipe()).to.equal("mine=2 paused=1");
    }),

  "one that is idle brings back nothing old": () =>
    withOtherPage(async (other) => {
      const idle = await other.openNative();
      await using(async (kv) => {
        await kv.api.put("k", "old");
        localStorage.clear();
        await kv.api.put("k", "new").then(kv.flush);
        localStorage.clear();
        await sleep(400);
        expect([await valuesOf(idle), await valuesOf(kv)]).to.eql(["k=new", "k=new"]);
      });
      await idle.dispose();
      expect(await afterAWipe()).to.equal("k=new");
    }),

  "one that keeps reading does not keep files from being freed": () =>
    withOtherPage((other) =>
      other.inFastTime(() =>
        inFastTime(async () => {
          const [kv, theirs] = [await openNative(), await other.openNative()];
          // Time is so fast here that a tab may give up waiting for its turn.
          const read = () =>
            theirs.api.get("k").catch(({ code }) => expect(code).to.equal("ERR_BUSY") && read());
          const put = (value) =>
            kv.api.put("k", value).catch(({ code }) => expect(code).to.equal("ERR_BUSY") && put(value));
          await put("secret".repeat(50_000)).then(read);
          await put("small");
          await untilFiles(async () => (await read()) === "small" && !(await mentions("secret")));
          await Promise.all([kv.dispose(), theirs.dispose()]);
        }),
      ),
    ),

  "a watcher hears of the other's puts, deletes, imports and clears": () =>
    withOtherPage((other) =>
      using(async (kv) => {
        const heard = [];
        kv.watch(({ type, key }) => heard.push(`${type} ${key}`), { prefix: "p" });
        const theirs = await other.openNative();
        await Promise.all([theirs.api.put("p1", "v"), theirs.api.put("other", "v"), theirs.api.delete("p1")]);
        await theirs.import([{ key: "p2", value: "v" }]);
        await theirs.clear().then(theirs.dispose);
        await until(() => heard.length === 4);
        expect(heard).to.eql(["put p1", "delete p1", "put p2", "delete p2"]);
      }),
    ),

  "the last put of one that is closed with no flush is kept": () =>
    using(async (kv) => {
      await withOtherPage(async (other) => (await other.openNative()).api.put("k", "last"));
      expect(await valuesOf(kv)).to.equal("k=last");
    }),

  "so is a put in pagehide, from one that does not have the namespace": () =>
    using(async (kv) => {
      const heard = [];
      kv.watch(({ key }) => heard.push(key));
      await withOtherPage(async (other) => {
        await other.saveInPagehide();
        await kv.api.put("mine", "v");
      });
      await until(() => heard.includes("draft"));
      expect(await valuesOf(kv)).to.equal("draft=saved mine=v");
    }),

  "one that opens just after a wipe does not undo what the other has yet to flush": () =>
    withOtherPage(async (other) => {
      await using(async (kv) => {
        await Promise.all([kv.api.put("changed", "old"), kv.api.put("deleted", "old"), kv.flush()]);
        await Promise.all([kv.api.put("changed", "new"), kv.api.delete("deleted")]);
        localStorage.clear();
        await (await other.openNative()).dispose();
        expect(await valuesOf(kv)).to.equal("changed=new");
      });
      expect(await afterAWipe()).to.equal("changed=new");
    }),

  "one's clear fails the other's stream, which gives no other bytes": () =>
    withOtherPage(async (other) => {
      await using((kv) => kv.api.put("k", new Uint8Array(1_000_000)));
      const stream = await using((kv) => kv.api.get("k", "stream"));
      const theirs = await other.openNative();
      await theirs.clear().then(theirs.dispose);
      expect(await rejection(drain(stream))).to.include({ code: "ERR_CLEARED" });
    }),

  "a later page of a list shows what the other has added": () =>
    withOtherPage(async (other) => {
      const [{ api }, theirs] = [await open(), await other.open()];
      await Promise.all(["a", "c"].map((key) => api.put(key, "")));
      const { cursor } = await api.list({ limit: 1 });
      let heard = false;
      addEventListener("storage", ({ key }) => (heard ||= key?.endsWith(":b")));
      await theirs.api.put("b", "");
      await until(() => heard);
      const { key } = Storage.prototype;
      Storage.prototype.key = () => expect.fail("it scanned");
      expect(await names(api, { cursor }).finally(() => Object.assign(Storage.prototype, { key }))).to.eql([
        "b",
        "c",
      ]);
    }),
});
