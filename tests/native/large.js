// Large values, which have files of their own.
import { expect } from "chai";
import { digest, drain, random, streamOf, utf8 } from "../support/data.js";
import { fillDisk, interceptFiles, writeFile } from "../support/files.js";
import { rejection, sleep, until, withClock } from "../support/store.js";
import {
  capture,
  eachFileFault,
  failure,
  holdFiles,
  inFastTime,
  mentions,
  openNative,
  paths,
  rewind,
  untilFiles,
  using,
  withNoFiles,
} from "./support.js";

const PART = 15 * 48 * 1024;
const [one, two] = [random(1).bytes(PART + 1000), random(2).bytes(150_000)];

const read = async ({ api }, key) => {
  const value = await api.get(key, "arrayBuffer");
  return value && digest(new Uint8Array(value));
};

/** Waits until so many files of values are left, with the namespace open. */
const untilParts = (count) => untilFiles(async () => (await paths(".part")).length === count);

export default withNoFiles({
  "a value in files reads in every way, and a list reads none of it": () =>
    withClock((clock) =>
      using(async (kv) => {
        const json = JSON.stringify("é🔑".repeat(PART / 5));
        await kv.api.put("json", json, { metadata: { é: 1 }, expirationTtl: 60 });
        await kv.api.put("bom", `\ufeff${json}`);
        await kv.api.put("bytes", streamOf(one.subarray(0, 100), one.subarray(100)));
        await kv.api.put("small", "v").then(kv.flush);

        expect(
          (await kv.api.get("json")) === json && (await kv.api.get("json", "json")) === JSON.parse(json),
        ).to.equal(true);
        expect((await kv.api.get("bom")) === `\ufeff${json}`).to.equal(true);
        const { value, metadata } = await kv.api.getWithMetadata("json", "stream");
        expect([digest(await drain(value)), metadata]).to.eql([digest(utf8(json)), { é: 1 }]);
        expect(await read(kv, "bytes")).to.equal(digest(one));
        const bulk = await kv.api.getWithMetadata(["small", "bom", "absent", "json"]);
        expect([...bulk.values()].map((found) => found && [found.value === json, found.metadata])).to.eql([
          [false, null],
          [true, null],
          null,
          [true, { é: 1 }],
        ]);
        const fileBytes = 2 * utf8(json).length + 3 + one.length;
        expect(await kv.usage()).to.include({ keys: 4, valueBytes: fileBytes + 1, fileBytes });

        const exported = await kv.export();
        expect(exported.map(({ key, base64 }) => [key, base64])).to.eql([
          ["bom", undefined],
          ["bytes", true],
          ["json", undefined],
          ["small", undefined],
        ]);
        expect(digest(Uint8Array.from(atob(exported[1].value), (char) => char.charCodeAt(0)))).to.equal(
          digest(one),
        );
        expect(JSON.stringify(await Array.fromAsync(kv.entries())) === JSON.stringify(exported)).to.equal(
          true,
        );

        const stop = interceptFiles((_, { path }) => expect(path).to.not.match(/\.part$/));
        expect((await kv.api.list({ prefix: "j" }).finally(stop)).keys).to.eql([
          { name: "json", expiration: clock.ms / 1000 + 60, metadata: { é: 1 } },
        ]);
        clock.advance(60);
        expect(await kv.api.get("json")).to.equal(null);
      }),
    ),

  "calls keep their order, with the bytes as they were at the call": () =>
    using(async (kv) => {
      const heard = [];
      kv.watch(({ type }) => heard.push(type));
      const bytes = one.slice();
      const calls = [
        kv.api.put("k", bytes),
        read(kv, "k"),
        kv.api.put("k", two),
        read(kv, "k"),
        kv.api.delete("k"),
        read(kv, "k"),
      ];
      bytes.fill(0);
      expect((await Promise.all(calls)).filter((_, i) => i % 2)).to.eql([digest(one), digest(two), null]);
      expect(heard).to.eql(["put", "put", "delete"]);
    }),

  async "flush and dispose wait for a put that was not awaited"() {
    await using((kv) => void kv.api.put("k", one));
    localStorage.clear();
    expect(await using((kv) => read(kv, "k"))).to.equal(digest(one));
  },

  async "dispose waits for a stream that has ended and is still being written"() {
    const kv = await openNative();
    const { held, release } = holdFiles((_, path) => path.endsWith("-1.part"));
    const put = kv.api.put("k", streamOf(one));
    await held;
    const disposed = kv.dispose();
    await sleep(50).then(release);
    await Promise.all([put, disposed]);
    localStorage.clear();
    expect(await using((kv) => read(kv, "k"))).to.equal(digest(one));
  },

  async "dispose stops a stream in the middle of a chunk, and lets go of the namespace"() {
    const kv = await openNative();
    const { held, release } = holdFiles((_, path) => path.endsWith(".part"));
    const put = failure(kv.api.put("k", streamOf(new Uint8Array(6 * PART))));
    await held;
    const disposed = kv.dispose();
    release();
    expect(await put).to.include({ code: "ERR_DISPOSED" });
    await disposed;
    await until(async () => (await navigator.locks.query()).held.length === 0);
  },

  "a stream outlives a delete and its handle, a block to a pull": () =>
    inFastTime(async () => {
      const stream = await using(async (kv) => {
        await kv.api.put("k", one).then(() => kv.api.put("not streamed", two));
        const found = await kv.api.get("k", "stream");
        await kv.clear({ prefix: "k" }).then(() => kv.api.delete("not streamed"));
        await untilParts(2);
        return found;
      });
      const chunks = [];
      await stream.pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk) }));
      expect([
        Math.max(...chunks.map(({ length }) => length)),
        digest(await drain(streamOf(...chunks))),
      ]).to.eql([48 << 10, digest(one)]);
      await using(() => untilParts(0));
    }),

  "a clear fails the streams that are open, in or out, and leaves none of their data": () =>
    using(async (kv) => {
      const secret = utf8("secret".repeat(PART / 4));
      await kv.api.put("k", secret);
      const reading = await kv.api.get("k", "stream");
      const pipes = [new TransformStream(), new TransformStream()];
      const puts = pipes.map(({ readable }, i) => failure(kv.api.put(`upload ${i}`, readable)));
      const writers = pipes.map(({ writable }) => writable.getWriter());
      await Promise.all([writers[0].write(secret), writers[1].write(secret.subarray(0, 6))]);
      await untilParts(3);
      await kv.clear();
      expect(await mentions("secret")).to.equal(false);
      await Promise.all(writers.map((writer) => writer.close()));
      for (const error of await Promise.all([...puts, failure(drain(reading))])) {
        expect(error).to.include({ code: "ERR_CLEARED" });
      }
      expect([await mentions("secret"), await kv.export()]).to.eql([false, []]);
    }),

  "overwritten, deleted, expired and abandoned values give their space back": () =>
    withClock((clock) =>
      inFastTime(() =>
        using(async (kv) => {
          for (let i = 0; i < 3; i++) await kv.api.put("kept", two).then(kv.flush);
          await kv.api.put("deleted", two).then(() => kv.api.delete("deleted"));
          await kv.api.put("expired", two, { expirationTtl: 60 }).then(kv.flush);
          clock.advance(60);
          let pulls = 0;
          const pull = (controller) =>
            pulls++ < 3 ? controller.enqueue(one) : controller.error(new Error("broken"));
          await rejection(kv.api.put("abandoned", new ReadableStream({ pull })), /broken/);
          await untilParts(1);
          expect(await read(kv, "kept")).to.equal(digest(two));
        }),
      ),
    ),

  "on a full disk, deleting a value gives its room back": () =>
    inFastTime(async () => {
      const kv = await openNative();
      await kv.api
        .put("k", one)
        .then(() => kv.api.put("kept", two))
        .then(kv.flush);
      const mend = fillDisk();
      await kv.api.delete("k");
      await untilParts(1).finally(mend);
      expect([await read(kv, "k"), await read(kv, "kept")]).to.eql([null, digest(two)]);
      await kv.dispose();
    }),

  async "a full disk is a clear error that keeps the old value"() {
    const kv = await openNative();
    await kv.api.put("k", two).then(kv.flush);
    for (const value of [one, streamOf(one, one)]) {
      const error = await rejection(kv.api.put("k", value).finally(fillDisk(PART + 100)), /is the disk full/);
      expect([error.code, await read(kv, "k")]).to.eql(["ERR_FILE_WRITE", digest(two)]);
      await untilParts(1);
    }
    await kv.dispose();
  },

  async "a damaged or missing part is an error, never wrong bytes"() {
    const kv = await openNative();
    await kv.api.put("k", one).then(kv.flush);
    for (const content of [btoa("x".repeat(1008)), ""]) {
      await writeFile((await paths("-1.part"))[0], content);
      for (const reading of [kv.api.get("k"), kv.api.get(["k"]), kv.api.get("k", "stream").then(drain)].map(
        failure,
      )) {
        expect(await reading).to.include({ code: "ERR_DAMAGED", key: "k" });
      }
    }
    const stop = interceptFiles(
      (method) => method === "readFile" && Promise.reject(new Error("disk failure")),
    );
    expect(await rejection(kv.api.get("k").finally(stop), /disk failure/)).to.include({
      code: "ERR_FILE_READ",
    });
    await kv.dispose();
  },

  async "an import is all or nothing"() {
    const entries = ["a", "b", "c"].map((key) => ({ key, value: key.repeat(200_000) }));
    const kv = await openNative();
    await kv.api.put("a", "old").then(kv.flush);
    expect(await rejection(kv.import(entries).finally(fillDisk(450_000)))).to.include({
      code: "ERR_FILE_WRITE",
    });
    expect([await kv.export(), await paths(".part")]).to.eql([[{ key: "a", value: "old" }], []]);
    expect(await kv.import(entries, { overwrite: false })).to.eql({ written: 2, skipped: 1, expired: 0 });
    const [, last] = await Promise.all([kv.import(entries), kv.api.get("a")]);
    expect(last === entries[0].value).to.equal(true);
    await kv.dispose();
  },

  async "failing or stopping at any file call leaves the old value or the new"() {
    await using((kv) => kv.api.put("k", two));
    const replacement = random(4).bytes(140_000);
    await eachFileFault(await capture(), async (breakFiles) => {
      const kv = await openNative();
      await kv.flush();
      const mend = breakFiles();
      const refused = await failure(kv.api.put("k", replacement));
      await failure(kv.flush());
      mend();
      const stopped = await capture();
      const wanted = digest(refused ? two : replacement);
      expect(await read(kv, "k")).to.equal(wanted);
      await kv.dispose();

      await rewind(stopped);
      expect(await using((kv) => read(kv, "k"))).to.equal(wanted);
      await rewind({ storage: [], files: stopped.files });
      expect(await using((kv) => read(kv, "k"))).to.be.oneOf([wanted, digest(two)]);
    });
  },
});
