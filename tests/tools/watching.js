import { expect } from "chai";
import { open, rejection, sleep } from "../support/store.js";

function record(kv, options) {
  const heard = [];
  const stop = kv.watch(({ type, key }) => heard.push(`${type} ${key ?? ""}`), options);
  return { heard, stop };
}

export default {
  async "a watcher hears each change under its prefix, from any handle, until it stops"() {
    const [kv, twin, other] = [await open(), await open(), await open("other")];
    const { heard, stop } = record(kv, { prefix: "a" });
    await kv.api.put("a\0", "v");
    expect(heard).to.eql(["put a\0"]);
    await Promise.all([
      twin.api.delete("a\0"),
      kv.api.put("b", "v"),
      other.api.put("a", "v"),
      rejection(kv.api.put("a", {})),
    ]);
    await kv.import([{ key: "a1", value: "" }]);
    await twin.clear();
    stop();
    await kv.api.put("a2", "v");
    expect(heard).to.eql(["put a\0", "delete a\0", "put a1", "delete a1"]);
    expect(() => record(kv, { prefix: "p".repeat(513) })).to.throw(/prefix is 513 bytes/);
  },

  async "a listener may write or throw, and dispose stops it"() {
    const kv = await open();
    const errors = [];
    window.onerror = (message) => errors.push(message) > 0;
    kv.watch(({ key }) => {
      if (key === "first") kv.api.put("second", "v");
      throw new Error("listener");
    });
    const { heard } = record(kv);
    await kv.api.put("first", "v");
    await sleep(0);
    await kv.dispose();
    await (await open()).api.put("third", "v");
    window.onerror = null;
    expect([heard, errors.length]).to.eql([["put first", "put second"], 2]);
  },
};

export async function listen() {
  globalThis.heard = record(await open()).heard;
}

export async function change() {
  const { api } = await open();
  await api.put("鍵", "v");
  localStorage.setItem("foreign", "v");
  await api.delete("鍵");
  localStorage.clear();
}
