// Wasm memory under ordinary and extreme use. It must be the first thing that a page runs.
import { expect } from "chai";
import { digest, random, utf8 } from "./data.js";
import { open, rejection } from "./store.js";
import { memoryMiB } from "./wasm.js";

/** Returns the MiB of memory after a tenth of the calls, after all, and after two 25 MiB values. */
export async function memoryUse(calls) {
  localStorage.clear();
  const kvs = [await open("one"), await open("two")];
  const r = random(1);
  const values = [10, 100, 1000, 1001, 10_000].flatMap((size) => [r.bytes(size), r.hex(size)]);
  const steps = [
    (api, key) => api.put(key, r.pick(values), { metadata: { key }, expirationTtl: 600 }),
    (api, key) => api.get(key),
    (api, key) => api.getWithMetadata(key, "arrayBuffer"),
    (api, key) => api.get([key, "absent"]),
    (api, key) => api.delete(key),
    (api, key) => api.list({ prefix: key.slice(0, 5), limit: 3 }),
    (api) => api.get("").catch(() => {}),
  ];
  const use = {};
  for (let i = 1; i <= calls; i++) {
    await r.pick(steps)(r.pick(kvs).api, `key:${r.below(50)}`);
    if (i === calls / 10) use.early = memoryMiB();
  }
  use.late = memoryMiB();

  const { api } = kvs[0];
  localStorage.clear();
  const log = Array.from(
    { length: 150_000 },
    (_, i) => `${1_790_000_000 + i} GET /api/notes 200 ${"-".repeat(150)}\n`,
  );
  const compressible = utf8(log.join("")).subarray(0, 25 << 20);
  expect(compressible).to.have.length(25 << 20);
  await api.put("large", compressible);
  expect(digest(new Uint8Array(await api.get("large", "arrayBuffer")))).to.equal(digest(compressible));
  expect((await api.get(["large"])).get("large")).to.have.length(25 << 20);

  const noise = new Uint8Array(25 << 20);
  for (let at = 0; at < noise.length; at += 65_536) crypto.getRandomValues(noise.subarray(at, at + 65_536));
  expect((await rejection(api.put("large", noise))).name).to.equal("QuotaExceededError");
  localStorage.clear();
  return { ...use, large: memoryMiB() };
}
