// Chromium only, as it takes gc().
import { expect } from "chai";
import { random } from "../support/data.js";
import { open, sleep, spied } from "../support/store.js";
import { instances, memoryMiB } from "../support/wasm.js";

async function collect() {
  for (let i = 0; i < 3; i++) await sleep(0).then(() => gc());
}

async function cycle(i, keep) {
  const storage = spied(() => {});
  const kv = await open(`cycle ${i}`, storage);
  kv.watch(() => {});
  await kv.api.put("k", random(i).bytes(100_000));
  const read = await kv.api.get("k", "stream");
  await read.getReader().read();
  const written = new ReadableStream({ start: (controller) => controller.enqueue(new Uint8Array(60_000)) });
  kv.api.put("never", written);
  await kv.clear();
  await kv.dispose();
  keep.push(...[storage, read, written].map((object) => new WeakRef(object)));
}

export default {
  async "100 cycles of open and dispose, with abandoned streams, leave nothing"() {
    await cycle(0, []);
    const before = [instances.length, memoryMiB()];
    const refs = [];
    for (let i = 1; i <= 100; i++) await cycle(i, refs);
    await collect();
    expect(refs.filter((ref) => ref.deref())).to.have.length(0);
    expect([instances.length, memoryMiB()]).to.eql(before);
  },

  async "a stream lets go of its record at the end, and on cancel"() {
    let record;
    // A String object stands in for the record, as a string cannot be watched.
    const getItem = (key) => {
      if (localStorage.getItem(key) === null) return null;
      const item = Object(localStorage.getItem(key));
      record = new WeakRef(item);
      return item;
    };
    await (await open()).api.put("k", random(1).bytes(100_000));
    const { api } = await open("test", { getItem });
    for (const finish of [(stream) => stream.cancel(), (stream) => stream.pipeTo(new WritableStream())]) {
      const stream = await api.get("k", "stream");
      await collect();
      expect(record.deref()).to.not.equal(undefined);
      await finish(stream);
      await collect();
      expect([record.deref(), stream.locked]).to.eql([undefined, false]);
    }
  },
};
