// Several users of one storage.
import { expect } from "chai";
import { digest, random, utf8 } from "../support/data.js";
import { names, open, sleep, spied } from "../support/store.js";

export default {
  async "getters, toString and toJSON may call the binding"() {
    const { api } = await open();
    const other = (await open("other")).api;
    const meddle = (result) => {
      other.put("inner", "x".repeat(5000), { metadata: "inner" });
      return result;
    };
    await api.put({ toString: () => meddle("outer") }, "value", {
      get expirationTtl() {
        return meddle(undefined);
      },
      metadata: { toJSON: () => meddle("outer") },
    });
    expect(await api.getWithMetadata("outer")).to.include({ value: "value", metadata: "outer" });
    expect([await names(api), await names(other)]).to.eql([["outer"], ["inner"]]);
  },

  async "a Storage may call the binding, and those calls follow in order"() {
    const inner = [];
    const bytes = utf8("first");
    const { api } = await open(
      "test",
      spied((method) => {
        if (method !== "setItem" || inner.length > 0) return;
        inner.push(api.get("outer"), api.put("inner", bytes), api.get("inner"));
        bytes.fill(0);
      }),
    );
    const calls = [api.put("outer", "value"), api.put("inner", "second"), api.get("inner")];
    expect(await Promise.all(inner)).to.eql(["value", undefined, "first"]);
    expect(await Promise.all(calls)).to.eql([undefined, undefined, "second"]);
  },

  async "two handles see each other, and localStorage.clear()"() {
    const [one, two] = [await open(), await open()];
    await Promise.all([one.api.put("a", "1"), two.api.put("b", "2"), two.api.put("c", "3")]);
    const { cursor } = await one.api.list({ limit: 1 });
    await one.dispose();
    expect(await names(two.api, { cursor })).to.eql(["b", "c"]);
    localStorage.clear();
    expect([await names(two.api), await two.api.get("a")]).to.eql([[], null]);
    await two.api.put("d", "4");
    expect(await names(two.api, { cursor })).to.eql(["d"]);
  },
};

// The rest is for two tabs, and for a browser that is killed. Each value vouches for itself.

const bytesFor = (serial) => random(serial).bytes([10, 3000, 60_000][serial % 3]);

async function putWhole(api, key, serial) {
  await api.put(key, bytesFor(serial), { metadata: { key, serial, at: Date.now() } });
}

/** Checks that every key holds a whole value that was put, with its own metadata, and returns that metadata. */
export async function checkWhole() {
  const { api } = await open();
  const all = [];
  for (const key of await names(api)) {
    const { value, metadata } = await api.getWithMetadata(key, "arrayBuffer");
    expect([metadata.key, digest(new Uint8Array(value))]).to.eql([key, digest(bytesFor(metadata.serial))]);
    all.push(metadata);
  }
  return all;
}

/** Starts writing shared keys and keys of its own, and reading them all. */
export async function startWriting(writer, count) {
  const { api } = await open();
  globalThis.writing = (async () => {
    for (let i = 0; i < count; i++) {
      await putWhole(api, `shared:${i % 7}`, 1e6 * writer + i);
      await putWhole(api, `own:${writer}:${i % 5}`, 1e6 * writer + i);
      if (i % 10 === 0) await checkWhole();
      await sleep(count > 1000 ? 10 : 0);
    }
  })();
}
