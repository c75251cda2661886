// File calls that fail, kills between them, damage and a full origin.
import { expect } from "chai";
import { CapacitorKV } from "kvwasm/native";
import { random } from "../support/data.js";
import { fillDisk, interceptFiles, readFile, removeFiles, writeFile } from "../support/files.js";
import { fillOrigin, names, open, rejection, snapshot } from "../support/store.js";
import {
  afterAWipe,
  capture,
  codes,
  current,
  eachFileFault,
  failFiles,
  failure,
  files,
  holdFiles,
  inFastTime,
  openNative,
  pairs,
  paths,
  rewind,
  settle,
  textOf,
  untilFiles,
  using,
  valuesOf,
  withNoFiles,
} from "./support.js";

const BEFORE = "a=2 b=1 c=1";
const AFTER = "a=new c=1 d=new";

async function stock() {
  await using(async (kv) => {
    await kv.import(pairs({ a: "1", b: "1", c: "1" })).then(kv.flush);
    await kv.api.put("a", "2");
  });
  return capture();
}

const change = (kv) => Promise.all([kv.api.put("a", "new"), kv.api.delete("b"), kv.api.put("d", "new")]);

const many = (count, value) =>
  Array.from({ length: count }, (_, i) => ({ key: `key:${i}`, value: value(i) }));

/** Changes one bit of the table that has some text. */
async function flipABit(text) {
  for (const path of await paths(".table")) {
    const content = await textOf(await readFile(path));
    const flipped = String.fromCharCode(text.charCodeAt(0) ^ 4) + text.slice(1);
    if (content.includes(text)) return writeFile(path, btoa(content.replace(text, flipped)));
  }
  expect.fail(`no table has ${text}`);
}

/** Opens, and gives the number of keys and the codes of what was reported. */
async function survivors() {
  const kv = await openNative();
  const { length } = await kv.export();
  await kv.dispose();
  return [length, codes(kv)];
}

export default withNoFiles({
  async "a flush that fails at any call is reported, leaves a whole state, and is made good"() {
    const seen = new Set();
    await eachFileFault(await stock(), async (breakFiles) => {
      const kv = await openNative();
      await change(kv);
      const error = await failure(kv.flush().finally(breakFiles()));
      await kv.api.get("a"); // Reports have now been delivered.
      if (error) expect(`${error.code} ${error.message}`).to.match(/ERR_BACKUP_FAILED .*disk failure/);
      if (error) expect(codes(kv)).to.eql(["ERR_BACKUP_FAILED"]);
      const stopped = await capture();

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

  async "an opening that fails at any call succeeds all the same, answers nothing wrong, and is tried again"() {
    const { files } = await stock();
    await eachFileFault({ storage: [], files }, async (breakFiles) => {
      const mend = breakFiles();
      const kv = await openNative();
      const outcome = await valuesOf(kv).catch(({ code }) => code);
      mend();
      expect(outcome).to.be.oneOf([BEFORE, "ERR_RESTORE_FAILED", "ERR_FILE_READ"]);
      expect(await valuesOf(kv)).to.equal(BEFORE);
      await kv.dispose();
    });
  },

  async "while the files fail, writes work and the reads that need a file reject"() {
    await stock().then(settle);
    // From the start, or a merge that is due could bring the table into the cache.
    const mendTables = interceptFiles(
      (_, { path }) => path.endsWith(".table") && Promise.reject(new Error("disk failure")),
    );
    const kv = await openNative().finally(mendTables);
    const mend = failFiles();
    try {
      await change(kv);
      expect([await kv.api.get("a"), await kv.api.get("b")]).to.eql(["new", null]);
      const error = await rejection(kv.api.get("c"), /disk failure/);
      expect([error.code, error.cause.message]).to.eql(["ERR_FILE_READ", "disk failure"]);
      await rejection(kv.flush(), /disk failure/);
    } finally {
      mend();
    }
    expect(await valuesOf(kv)).to.equal(AFTER);
    await kv.dispose();
    expect([codes(kv), await afterAWipe()]).to.eql([["ERR_BACKUP_FAILED"], AFTER]);
  },

  async "an import that fails on a file keeps the error's code"() {
    await stock();
    const kv = await openNative();
    const mend = failFiles((method) => method === "writeFile");
    const error = await rejection(kv.import(pairs({ a: "new" })).finally(mend), /disk failure/);
    expect([error.code, await valuesOf(kv)]).to.eql(["ERR_FILE_WRITE", BEFORE]);
    await kv.dispose();
  },

  async "a write that hangs holds up no call on another key"() {
    await stock().then(settle);
    await using(async (kv) => {
      const { held, release } = holdFiles((method) => method === "writeFile");
      const stuck = [
        kv.api.put("large", new Uint8Array(1 << 20)),
        kv.import(pairs({ imported: "v" })),
        kv.flush(),
      ];
      await held;
      await kv.api.put("a", "new");
      expect([await kv.api.get("a"), await kv.api.get("c")]).to.eql(["new", "1"]);
      release();
      await Promise.all(stuck);
    });
  },

  async "a full disk at first launch is reported, and the files follow unasked when there is room"() {
    const mend = fillDisk();
    const kv = await openNative();
    await kv.api.put("k", "v");
    expect(await kv.api.get("k")).to.equal("v");
    expect(await rejection(kv.flush())).to.include({ code: "ERR_BACKUP_FAILED" });
    mend();
    await untilFiles(async () => (await paths(".manifest")).length === 1);
    await kv.dispose();
    expect(await afterAWipe()).to.equal("k=v");
  },

  async "clearing needs no free space"() {
    await stock();
    const kv = await openNative();
    await kv.clear().finally(fillDisk());
    expect((await files()).filter(([, data]) => data !== "")).to.eql([]);
    localStorage.clear();
    expect(await valuesOf(kv)).to.equal("");
    await kv.dispose();
    expect(await afterAWipe()).to.equal("");
  },

  async "a listing that is wrongly empty loses nothing"() {
    for (const lies of [1, 2, 100]) {
      const start = await stock();
      localStorage.clear();
      let left = lies;
      const mend = interceptFiles(
        (method) => method === "readdir" && left-- > 0 && { answer: { files: [] } },
      );
      const kv = await openNative();
      expect(await valuesOf(kv).catch(({ code }) => code)).to.equal(lies > 2 ? "ERR_RESTORE_FAILED" : BEFORE);
      mend();
      await kv.dispose();
      expect(await afterAWipe()).to.equal(BEFORE);
      await rewind(start);
    }
  },

  async "an outage in which listings are empty and writes fail is not taken for a first launch"() {
    await stock();
    localStorage.clear();
    const mendDisk = fillDisk();
    const mendLists = interceptFiles((method) => method === "readdir" && { answer: { files: [] } });
    const kv = await openNative();
    const outcome = await valuesOf(kv).catch(({ code }) => code);
    mendDisk();
    mendLists();
    expect([outcome, await valuesOf(kv)]).to.eql(["ERR_RESTORE_FAILED", BEFORE]);
    await kv.dispose();
  },

  async "a restart of Go rejects the calls under way, loses no write, and undoes no clear"() {
    await stock();
    const others = await Promise.all(["x", "y"].map((name) => new CapacitorKV(name).open()));
    const kv = await openNative();
    await rejection(kv.clear().finally(failFiles()));
    await others[1].api.put("unflushed", "v");
    const { held, release } = holdFiles((_, path) => path.endsWith(".part"));
    const waiting = failure(others[1].api.put("large", new Uint8Array(200_000)));
    await held;

    const { now } = Date;
    Date.now = () => expect.fail("no clock");
    const doomed = others[0].api.put("k", "v", { expirationTtl: 60 });
    Date.now = now;
    await rejection(doomed, /Go runtime stopped/);
    expect((await waiting).message).to.match(/Go runtime stopped/);
    release();
    expect(await Promise.all([kv, ...others].map(valuesOf))).to.eql(["", "", "unflushed=v"]);
    await Promise.all([kv, ...others].map((handle) => handle.dispose()));
    expect(await afterAWipe()).to.equal("");
  },

  async "many quick flushes and a power cut that empties their files leave the settled state"() {
    await using((kv) => kv.import(many(51, (i) => `value ${i}`))).then(settle);
    const settled = await paths("");
    await using(async (kv) => {
      for (let i = 0; i < 12; i++) await kv.api.put(`later:${i}`, "v").then(kv.flush);
    });
    for (const path of await paths("")) if (!settled.includes(path)) await writeFile(path, "");
    const stopped = await capture();
    expect(await survivors()).to.eql([63, ["ERR_BACKUP_DAMAGED"]]);
    await rewind({ storage: [], files: stopped.files });
    expect(await survivors()).to.eql([51, ["ERR_BACKUP_DAMAGED"]]);
    expect(await survivors()).to.eql([51, []]);
  },

  async "files that are deleted or replaced by older ones are reported, between launches and under the app"() {
    const older = (await stock()).files;
    for (const running of [false, true]) {
      for (const files of [[], older]) {
        await using((kv) =>
          kv.api
            .put("a", "newer")
            .then(kv.flush)
            .then(() => kv.api.put("b", "newer")),
        ).then(settle);
        let kv = running && (await openNative());
        await removeFiles();
        for (const file of files) await writeFile(...file);
        kv ||= await openNative();
        await kv.flush();
        expect(await valuesOf(kv)).to.equal(files.length > 0 ? BEFORE : "");
        expect(kv.errors.map(({ code, message }) => `${code} ${message}`).join()).to.match(
          /^ERR_BACKUP_DAMAGED .* went back to/,
        );
        await kv.dispose();
      }
    }
  },

  async "a flipped bit costs one key, which is reported, and all else is exported"() {
    await using((kv) => kv.import(many(1000, (i) => `<value ${i}>`)));
    await flipABit("<value 500>");
    const kv = await openNative();
    expect(await kv.export()).to.have.length(999);
    expect(await Array.fromAsync(kv.entries({ prefix: "key:50" }))).to.have.length(10);
    expect(await rejection(kv.api.get("key:500"))).to.include({ code: "ERR_DAMAGED", key: "key:500" });
    expect(kv.errors.at(-1)).to.include({ code: "ERR_DAMAGED", key: "key:500" });
    await kv.api.put("key:500", "again").then(kv.dispose);
    expect((await survivors())[0]).to.equal(1000);
  },

  async "puts work in a storage that other code or another namespace has filled"() {
    const value = random(2).bytes(100_000);
    for (const fill of [
      fillOrigin,
      async () => {
        const { api } = await open("other");
        for (let size = value.length, count = 0; size > 0;) {
          if (await failure(api.put(`k${count++}`, value.subarray(0, size)))) size >>= 1;
        }
      },
    ]) {
      localStorage.clear();
      await removeFiles();
      await fill();
      const before = snapshot();
      await using(async (kv) => {
        await Promise.all(many(200, String).map(({ key, value }) => kv.api.put(key, value)));
        await kv.api.put("large", value);
        await kv.api.delete("key:7");
      });
      expect(await using((kv) => names(kv.api))).to.have.length(200);
      expect(before.every(([key, item]) => localStorage.getItem(key) === item)).to.equal(true);
    }
  },

  async "a namespace that had filled the storage is adopted, and gives that room back"() {
    const plain = await open();
    const value = random(2).bytes(100_000);
    let count = 0;
    for (let size = value.length; size > 0;) {
      if (await failure(plain.api.put(`k${count}`, value.subarray(0, size)))) size >>= 1;
      else count++;
    }
    await inFastTime(() =>
      using(async (kv) => {
        await kv.api.put("new", "v");
        await untilFiles(async () => localStorage.length === 1);
      }),
    );
    localStorage.clear();
    await using(async (kv) => {
      expect(await names(kv.api)).to.have.length(count + 1);
      expect(new Uint8Array(await kv.api.get("k0", "arrayBuffer"))).to.eql(value);
    });
  },
});
