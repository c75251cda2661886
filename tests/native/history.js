// Random writes, wipes, failing file calls and reopenings, against a map.
import { expect } from "chai";
import { random } from "../support/data.js";
import { interceptFiles, removeCopies } from "../support/files.js";
import { afterAWipe, openCopied, valuesOf } from "./support.js";

export async function history(seed) {
  localStorage.clear();
  await removeCopies();
  const r = random(seed);
  const model = new Map();
  const wanted = () =>
    [...model]
      .map(([key, value]) => `${key}=${value}`)
      .sort()
      .join(" ");
  const handles = [await openCopied()];

  /** Fails one of the next few file calls, and returns undefined if that fails `action`. */
  function withFault(action) {
    let calls = r.below(9);
    const mend = interceptFiles(() => calls-- === 0 && Promise.reject(new Error("disk failure")));
    return action()
      .catch((error) => void expect(error.message).to.contain("disk failure"))
      .finally(mend);
  }

  const put = (kv, key) => kv.api.put(key, model.set(key, r.hex(4)).get(key));
  const steps = [
    put,
    put,
    put,
    (kv, key) => kv.api.delete(key).then(() => model.delete(key)),
    (kv) => kv.flush(),
    (kv) => withFault(kv.flush),
    () => localStorage.clear(),
    (kv, key) => {
      const prefix = r.pick(["", key[0], key]);
      for (const name of model.keys()) if (name.startsWith(prefix)) model.delete(name);
      return withFault(() => kv.clear({ prefix }));
    },
    async () => {
      if (r.chance(70)) for (const kv of handles.splice(0)) await kv.dispose();
      handles.push((await withFault(openCopied)) ?? (await openCopied()));
      expect(await valuesOf(handles.at(-1)), `seed ${seed}`).to.equal(wanted());
    },
  ];

  for (let i = 0; i < 80; i++) await r.pick(steps)(r.pick(handles), r.pick(["a", "b"]) + r.below(4));
  for (const kv of handles) await kv.dispose();
  expect(await afterAWipe(), `seed ${seed}`).to.equal(wanted());
}
