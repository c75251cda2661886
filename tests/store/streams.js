import { expect } from "chai";
import { digest, drain, nowSeconds, random, streamOf, utf8 } from "../support/data.js";
import { open, rejection, sleep, storageKey, withClock } from "../support/store.js";

const BLOCK = 48 << 10;

/** A stream that `next` feeds one pull at a time, and that remembers being cancelled. */
function source(next) {
  const state = { pulls: 0 };
  const underlying = {
    async pull(controller) {
      const chunk = await next(state.pulls++);
      if (chunk === undefined) controller.close();
      else controller.enqueue(chunk);
    },
    cancel: (reason) => {
      state.cancelled = reason;
    },
  };
  return Object.assign(state, { stream: new ReadableStream(underlying, { highWaterMark: 0 }) });
}

export default {
  async "a read is a snapshot, a block to a pull"() {
    const { api } = await open();
    const bytes = random(1).bytes(3 * BLOCK + 5);
    await api.put("k", bytes);
    const reader = (await api.get("k", "stream")).getReader();
    await api.delete("k");
    const chunks = [];
    for (let next = await reader.read(); !next.done; next = await reader.read()) chunks.push(next.value);
    expect(chunks.map((chunk) => chunk.length)).to.eql([BLOCK, BLOCK, BLOCK, 5]);
    expect(digest(await drain(streamOf(...chunks)))).to.equal(digest(bytes));
  },

  async "a read is a byte stream wherever the engine has them"() {
    const { api } = await open();
    for (const size of [0, 1000, BLOCK + 1]) {
      const bytes = random(size).bytes(size);
      await api.put("k", bytes);
      const stream = await api.get("k", "stream");
      if (!globalThis.ReadableByteStreamController) {
        expect(navigator.userAgent).to.not.match(/Chrome\//);
        expect(digest(await drain(stream))).to.equal(digest(bytes));
        continue;
      }
      const reader = stream.getReader({ mode: "byob" });
      const reads = Array.from({ length: 60 }, () => reader.read(new Uint8Array(1000)));
      const results = await Promise.all(reads);
      expect(results.at(-1).done).to.equal(true);
      expect(digest(await drain(streamOf(...results.map(({ value }) => value))))).to.equal(digest(bytes));
    }
  },

  async "small chunks from one reused buffer are stored as one put would be"() {
    const { api } = await open();
    const bytes = random(2).bytes(BLOCK + 7000);
    const buffer = new Uint8Array(7);
    const next = (i) => {
      const part = bytes.subarray(7 * i, 7 * i + 7);
      buffer.set(part);
      return part.length > 0 ? buffer.subarray(0, part.length) : undefined;
    };
    await api.put("k", source(next).stream);
    const streamed = localStorage.getItem(storageKey("k"));
    await api.put("k", bytes);
    expect(localStorage.getItem(storageKey("k")) === streamed).to.equal(true);
  },

  async "puts can be interleaved, and the last to end wins"() {
    const { api } = await open();
    const values = [3, 9, 5].map((chunks) => random(chunks).bytes(chunks * 20_000));
    const streamed = (bytes) =>
      source((i) => (i * 20_000 < bytes.length ? bytes.slice(i * 20_000, (i + 1) * 20_000) : undefined))
        .stream;
    await Promise.all(
      values.flatMap((bytes, i) => [
        api.put(`k${i}`, streamed(bytes)),
        api.put("shared", streamed(bytes), { metadata: i }),
      ]),
    );
    for (const [i, bytes] of values.entries())
      expect(digest(await drain(await api.get(`k${i}`, "stream")))).to.equal(digest(bytes));
    const { value, metadata } = await api.getWithMetadata("shared", "arrayBuffer");
    expect([digest(new Uint8Array(value)), metadata]).to.eql([digest(values[1]), 1]);
  },

  async "a refused key or option leaves the source untouched"() {
    const { api } = await open();
    const untouched = source(() => utf8("x"));
    await rejection(api.put("", untouched.stream));
    await rejection(api.put("k", untouched.stream, { expirationTtl: 1 }));
    expect([untouched.stream.locked, untouched.pulls, untouched.cancelled]).to.eql([false, 0, undefined]);
  },

  async "a failure while reading cancels the source and keeps the old value"() {
    const kv = await open();
    await kv.api.put("k", "old");
    const megabyte = new Uint8Array(1 << 20);
    for (const [next, pattern, pulls] of [
      [() => megabyte, /at least 27262976 bytes; the limit is 26214400/, 26],
      [() => "é".repeat(1e6), /at least 27000000 bytes; the limit is 26214400/, 14],
      [() => "é".repeat(30e6), /at least 30000000 bytes; the limit is 26214400/, 1],
      [(i) => (i < 2 ? megabyte : 7), /the stream gave a number/, 3],
      [(i) => (i < 1 ? megabyte : kv.dispose().then(() => megabyte)), /disposed/, 2],
    ]) {
      const failing = source(next);
      const error = await rejection(kv.api.put("k", failing.stream), pattern);
      expect([failing.cancelled, failing.pulls]).to.eql([error, pulls]);
    }
    const { api } = await open();
    const broken = new Error("broken");
    expect(
      await rejection(api.put("k", source((i) => (i ? Promise.reject(broken) : megabyte)).stream)),
    ).to.equal(broken);
    expect(await api.get("k")).to.equal("old");
  },

  async "dispose ends a put that is waiting for its stream"() {
    const kv = await open();
    const waiting = source(() => new Promise(() => {}));
    const put = rejection(kv.api.put("k", waiting.stream), /disposed/);
    await sleep(0).then(kv.dispose);
    expect(await put).to.equal(waiting.cancelled);
  },

  "a TTL starts after a slow stream, and an expiration must outlast it"() {
    return withClock(async (clock) => {
      const { api } = await open();
      const slow = () => source(() => void clock.advance(100)).stream;
      await api.put("k", slow(), { expirationTtl: 60 });
      const listed = [{ name: "k", expiration: nowSeconds() + 60 }];
      expect((await api.list()).keys).to.eql(listed);
      await rejection(api.put("late", slow(), { expiration: nowSeconds() + 100 }), /passed before/);
    });
  },
};
