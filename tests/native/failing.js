// File calls that fail, kills between them, damage and a full origin.
import { expect } from "chai";
import { random } from "../support/data.js";
import { interceptFiles, writeFile } from "../support/files.js";
import { fillOrigin, rejection } from "../support/store.js";
import {
  afterAWipe,
  capture,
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

const BEFORE = "a=6 b=1 c=1";
const AFTER = "a=new c=1 d=new";

/** A copy that is one backup short of a merge, so that the next takes every kind of step. */
async function stock() {
  await using(async (kv) => {
    await kv.import(pairs({ b: "1", c: "1" }));
    for (let i = 1; i <= 6; i++) await kv.api.put("a", `${i}`).then(kv.flush);
  });
  expect(await files()).to.have.length(7);
  return capture();
}

const change = (kv) => Promise.all([kv.api.put("a", "new"), kv.api.delete("b"), kv.api.put("d", "new")]);

/** Fails file call 0, then 1 and so on, and all calls after it, as a kill would. */
async function eachFileFault(start, attempt) {
  for (const lasting of [false, true]) {
    for (let at = 0; ; at++) {
      await rewind(start);
      let calls = 0;
      const breakFiles = () =>
        interceptFiles(() => {
          if (calls++ === at || (lasting && calls > at)) throw new Error("disk failure");
        });
      await attempt(breakFiles);
      if (calls > at) continue;
      expect(at).to.be.above(5);
      break;
    }
  }
}

const failure = (promise) =>
  promise.then(
    () => undefined,
    (error) => error,
  );

export default withNoCopy({
  async "a backup that fails at any call is reported, leaves a whole state, and is made good"() {
    const seen = new Set();
    await eachFileFault(await stock(), async (breakFiles) => {
      const kv = await openCopied();
      await change(kv);
      const error = await failure(kv.flush().finally(breakFiles()));
      const stopped = await capture();
      expect(kv.errors).to.eql(error ? [error] : []);
      if (error) expect(error.message).to.match(/could not back up .*disk failure/);

      await kv.dispose();
      expect(await afterAWipe()).to.equal(AFTER);
      await rewind(stopped);
      expect([await current(), await afterAWipe()], "after a kill").to.eql([AFTER, AFTER]);
      await rewind(stopped);
      const recovered = await afterAWipe();
      expect(recovered, "after a kill and a wipe").to.be.oneOf(error ? [BEFORE, AFTER] : [AFTER]);
      seen.add(recovered);
    });
    expect(seen.size).to.equal(2);
  },

  async "an opening that fails at any call loses nothing"() {
    const { files } = await stock();
    localStorage.clear();
    await rewind({ storage: [], files: [] });
    await using((kv) => kv.api.put("z", "unsaved"));
    const storage = (await capture()).storage.filter(([key]) => key.endsWith(":z"));
    const whole = `${BEFORE} z=unsaved`;

    await eachFileFault({ storage, files }, async (breakFiles) => {
      const mend = breakFiles();
      const kv = await openCopied().catch((error) => void expect(error.message).to.equal("disk failure"));
      if (kv) expect(await valuesOf(kv)).to.equal(whole);
      mend();
      const stopped = await capture();
      await kv?.dispose();
      await rewind(stopped);
      expect([await current(), await afterAWipe()]).to.eql([whole, whole]);
    });
  },

  async "a restore that is cut short after any write is finished by the next"() {
    const { files } = await stock();
    const steps = [];
    const { setItem } = Storage.prototype;
    Storage.prototype.setItem = function (...item) {
      steps.push(item);
      setItem.apply(this, item);
    };
    await afterAWipe().finally(() => Object.assign(Storage.prototype, { setItem }));
    expect(
      steps.map(([key]) => key === "kvwasm1::test:"),
      "the marker is last",
    ).to.eql([false, false, false, true]);
    for (let done = 0; done <= steps.length; done++) {
      await rewind({ storage: steps.slice(0, done), files });
      expect([await current(), await afterAWipe()]).to.eql([BEFORE, BEFORE]);
    }
  },

  async "a failed backup is tried again unasked"() {
    const kv = await openCopied();
    await kv.api.put("k", "v");
    await rejection(kv.flush().finally(interceptFiles(() => Promise.reject(new Error("disk failure")))));
    await untilFiles(async () => (await files()).length === 2);
    await kv.dispose();
    expect([kv.errors.length, await afterAWipe()]).to.eql([1, "k=v"]);
  },

  async "a damaged copy is reported and kept"() {
    const start = await stock();
    const [path, data] = start.files.find(([name]) => name.includes("/4-4-"));
    for (const damaged of ["", data.slice(0, 40), `${data.slice(0, 60)}AAAA${data.slice(64)}`]) {
      for (const [storage, left] of [
        [start.storage, BEFORE],
        [[], "a=6"],
      ]) {
        await rewind({ storage, files: start.files });
        await writeFile(path, damaged);
        const before = await files();
        const kv = await openCopied();
        expect([await valuesOf(kv), kv.errors.length]).to.eql([left, 1]);
        expect(kv.errors[0].message).to.contain(`"${path}" is damaged`);
        await kv.dispose();
        expect([await afterAWipe(), (await files()).length]).to.eql([left, 8]);
        expect(await files()).to.include.deep.members(before);
      }
    }
  },

  async "damage that a merge finds is reported, and the copy is made again"() {
    const start = await stock();
    const kv = await openCopied();
    await writeFile(start.files[2][0], "");
    await change(kv).then(kv.dispose);
    expect([kv.errors.length, await afterAWipe()]).to.eql([1, AFTER]);
  },

  async "a copy that does not fit is reported and kept, and comes back when there is room"() {
    await using((kv) => kv.import(pairs({ a: "1", b: "2", large: random(1).hex(100_000) })));
    const before = await files();
    localStorage.clear();
    localStorage.setItem("room", "x".repeat(1000));
    fillOrigin();
    localStorage.removeItem("room");
    const { length } = localStorage;

    await rejection(openCopied({ onError: undefined }), /does not fit the storage's quota/);
    const [first, second] = [await openCopied(), await openCopied()];
    expect(second.errors.map(({ message }) => /does not fit/.test(message))).to.eql([true]);
    await first.flush();
    expect([localStorage.length, await files()]).to.eql([length, before]);

    await first.api.delete("large");
    await Promise.all([first.dispose(), second.dispose()]);
    expect(await current()).to.equal("a=1 b=2");
  },
});
