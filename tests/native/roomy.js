// Real sizes. Each value is made from its key, so that it can be checked after a reload.
import { expect } from "chai";
import { drain, random } from "../support/data.js";
import { interceptFiles, largestMessage, removeFiles } from "../support/files.js";
import { rejection } from "../support/store.js";
import { settle, using } from "./support.js";

const noise = new Uint32Array(7 << 20).map(
  (
    (r) => () =>
      r.below(2 ** 32)
  )(random(1)),
).buffer;

function* values(photos, notes) {
  yield ["largest", new Uint8Array(noise, 0, 25 << 20)];
  for (let i = 0; i < photos; i++) yield [`photo:${i}`, new Uint8Array(noise, 1000 * i, 4e6)];
  for (let i = 0; i < notes; i++) yield [`note:${i}`, new Uint8Array(noise, 1000 * i, 4000)];
}

function same(got, wanted) {
  for (let i = 0; i < wanted.length; i++) if (got[i] !== wanted[i]) return false;
  return got.length === wanted.length;
}

/** As a busy Worker would, with several calls under way. */
function inParallel(items, call) {
  return Promise.all(
    Array.from({ length: 8 }, async () => {
      for (const item of items) await call(...item);
    }),
  );
}

export async function write(photos, notes) {
  localStorage.clear();
  await removeFiles();
  await using(async ({ api }) => {
    for (const [key, value] of values(photos, notes))
      await api.put(key, key === "photo:0" ? new Blob([value]).stream() : value);
  });
  localStorage.setItem("other", "x".repeat(1 << 20));
  expect(largestMessage()).to.be.below(1 << 20);
}

export async function check(photos, notes) {
  await using(async (kv) => {
    await inParallel(values(photos, notes), async (key, value) => {
      const got =
        key === "photo:1"
          ? await drain(await kv.api.get(key, "stream"))
          : new Uint8Array(await kv.api.get(key, "arrayBuffer"));
      expect(same(got, value), key).to.equal(true);
    });
    expect(await kv.usage()).to.include({ keys: 1 + photos + notes });
    expect(await rejection(kv.export(), /kv\.entries/)).to.include({ code: "ERR_EXPORT_TOO_LARGE" });
  });
  expect(largestMessage()).to.be.below(1 << 20);
}

/** The first get must read little, and no message may hold all the keys. */
export async function manyKeys(count) {
  localStorage.clear();
  await removeFiles();
  await using((kv) =>
    kv.import(Array.from({ length: count }, (_, i) => ({ key: `key:${i}`, value: `value ${i}` }))),
  );
  await settle();
  localStorage.clear();

  let reads = 0;
  const stop = interceptFiles((method) => method === "readFile" && reads++);
  await using(async (kv) => {
    expect(await kv.api.get("key:7").finally(stop)).to.equal("value 7");
    expect(reads).to.be.at.most(3);
    expect(await kv.usage()).to.include({ keys: count });
  });
  expect(largestMessage()).to.be.below(1 << 20);
}
