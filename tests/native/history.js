// Random writes, wipes, kills, failing file calls and a crowded quota. Every read is checked against a map.
import { expect } from "chai";
import { random } from "../support/data.js";
import { interceptFiles, removeFiles } from "../support/files.js";
import { fillOrigin, snapshot } from "../support/store.js";
import { capture, openNative, rewind, using } from "./support.js";

const contents = async (kv) => new Map((await kv.export()).map(({ key, value }) => [key, value]));

export async function history(seed) {
  localStorage.clear();
  await removeFiles();
  const r = random(seed);
  const model = new Map();
  const handles = [await openNative()];
  const disposeAll = () => Promise.all(handles.splice(0).map((kv) => kv.dispose()));
  /** The storage as it has been lately. A kill may go back to any of these. */
  let pasts = [];

  /** Fails one of the next few file calls, and returns undefined if that fails `action`. */
  function withFault(action) {
    let calls = r.below(9);
    const mend = interceptFiles(() => calls-- === 0 && Promise.reject(new Error("disk failure")));
    return action()
      .catch((error) => void expect(error.message).to.contain("disk failure"))
      .finally(mend);
  }

  const put = (kv, key) =>
    kv.api.put(key, model.set(key, r.hex(8).repeat(r.pick([1, 1, 500, 20_000]))).get(key));
  const get = async (kv, key) =>
    expect((await kv.api.get(key)) === (model.get(key) ?? null), `seed ${seed}, ${key}`).to.equal(true);
  const steps = [
    put,
    put,
    put,
    get,
    get,
    async (kv) =>
      expect(
        (await kv.api.list()).keys.map(({ name }) => name),
        `seed ${seed}`,
      ).to.eql([...model.keys()].sort()),
    (kv, key) => kv.api.delete(key).then(() => model.delete(key)),
    (kv) => withFault(kv.flush),
    () => localStorage.clear(),
    () => localStorage.clear() ?? fillOrigin(),
    (kv, key) => {
      const prefix = r.pick(["", key[0], key]);
      for (const name of model.keys()) if (name.startsWith(prefix)) model.delete(name);
      // One with no prefix holds even if the files fail.
      return prefix ? kv.clear({ prefix }) : withFault(kv.clear);
    },
    async function reopen() {
      if (r.chance(70)) await disposeAll();
      handles.push(await withFault(openNative));
    },
    async function killAfterAFlush(kv) {
      await kv.api.put("last", model.set("last", r.hex(4)).get("last")).then(kv.flush);
      await disposeAll();
      const { files } = await capture();
      await rewind({ storage: r.pick([...pasts, snapshot()]), files });
      pasts = [];
      handles.push(await openNative());
    },
  ];

  for (let i = 0; i < 60; i++) {
    pasts = [...pasts.slice(-3), snapshot().filter(([key]) => key.startsWith("kvwasm"))];
    await r.pick(steps)(r.pick(handles), r.pick(["a", "b"]) + r.below(4));
  }
  await disposeAll();
  localStorage.clear();
  const left = await using(contents);
  expect([...left.keys()], `seed ${seed}`).to.eql([...model.keys()].sort());
  expect(
    [...left].every(([key, value]) => model.get(key) === value),
    `seed ${seed}`,
  ).to.equal(true);
}
