// Two pages of one origin.
import { expect } from "chai";
import { digest, drain, random } from "../support/data.js";
import { interceptFiles } from "../support/files.js";
import { names, open, rejection, until } from "../support/store.js";
import { afterAWipe, failure, openBackedUp, paths, using, valuesOf, withNoBackup } from "./support.js";

export { interceptFiles, open, openBackedUp };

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

export default withNoBackup({
  async "a listing that another tab's delete upsets is made again, but not for ever"() {
    await using((kv) => kv.api.put("k", "v"));
    let upsets = 2;
    const upset = () => Promise.reject(new TypeError("a file has gone"));
    const stop = interceptFiles((method) => method === "readdir" && upsets-- > 0 && upset());
    try {
      expect(await afterAWipe()).to.equal("k=v");
      upsets = Infinity;
      localStorage.clear();
      const kv = await openBackedUp();
      await rejection(kv.api.get("k"), /a file has gone/);
      await failure(kv.dispose());
    } finally {
      stop();
    }
  },

  "one that is paused in a backup does not keep the other from opening": () =>
    withOtherPage(async (other) => {
      const theirs = await other.openBackedUp();
      await theirs.api.put("paused", "1");
      const [paused, resumed] = [Promise.withResolvers(), Promise.withResolvers()];
      other.interceptFiles((method) => method === "writeFile" && (paused.resolve() ?? resumed.promise));
      const flushed = theirs.flush();
      await paused.promise;

      const { setTimeout } = window;
      window.setTimeout = (run, ms) => setTimeout(run, ms === 10_000 ? 100 : ms); // The wait for its lock.
      const kv = await openBackedUp();
      await kv.api.put("mine", "2");
      expect(await valuesOf(kv)).to.equal("mine=2 paused=1");
      const error = await rejection(kv.flush(), /another tab/).finally(() =>
        Object.assign(window, { setTimeout }),
      );
      expect(error.code).to.equal("ERR_BACKUP_FAILED");

      resumed.resolve();
      await Promise.all([flushed.then(theirs.dispose), kv.dispose()]);
      expect(await afterAWipe()).to.equal("mine=2 paused=1");
    }),

  "one that opens just after a wipe does not undo what the other has yet to flush": () =>
    withOtherPage(async (other) => {
      await using(async (kv) => {
        await Promise.all([kv.api.put("changed", "old"), kv.api.put("deleted", "old"), kv.flush()]);
        await Promise.all([kv.api.put("changed", "new"), kv.api.delete("deleted")]);
        localStorage.clear();
        await (await other.openBackedUp()).dispose();
        expect(await valuesOf(kv)).to.equal("changed=new");
      });
      expect(await afterAWipe()).to.equal("changed=new");
    }),

  "one's stream outlives the other's clear": () =>
    withOtherPage(async (other) => {
      const value = random(1).bytes(1_000_000);
      await using((kv) => kv.api.put("k", value));
      const stream = await using((kv) => kv.api.get("k", "stream"));
      const theirs = await other.openBackedUp();
      await theirs.clear().then(theirs.dispose);
      expect(digest(await drain(stream))).to.equal(digest(value));
      await using(() => {});
      expect(await paths(".part")).to.eql([]);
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
