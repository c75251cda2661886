// Cold starts, each in a new browser. Each returns milliseconds.
import { expect } from "chai";
import "@capacitor/filesystem"; // An app has it in its bundle.
import { CapacitorKV } from "kvwasm/native";
import { random } from "../support/data.js";
import { open, sleep } from "../support/store.js";

const openWithFiles = () => new CapacitorKV("test").open();

/** Stores small keys, and then so many values of a size. With any of those, it uses CapacitorKV. */
export async function seed(count, values, bytes) {
  const kv = await (values ? openWithFiles() : open());
  await kv.import(Array.from({ length: count }, (_, i) => ({ key: `key:${i}`, value: `value ${i}` })));
  const value = random(1).bytes(bytes);
  for (let i = 0; i < values; i++) await kv.api.put(`photo:${i}`, value);
  await kv.flush?.();
  if (values) await sleep(33_000); // The last manifest has then settled.
  await kv.dispose();
}

async function openAndGet(opening) {
  const start = performance.now();
  const value = await (await opening()).api.get("key:0");
  const elapsed = performance.now() - start;
  expect(value).to.equal("value 0");
  return elapsed;
}

export const localStorageKV = () => openAndGet(open);
export const capacitorKV = () => openAndGet(openWithFiles);

export async function emptyGo() {
  const glue = "/empty/wasm_exec.js";
  await import(glue);
  const start = performance.now();
  const go = new Go();
  go.run((await WebAssembly.instantiateStreaming(fetch("/empty/empty.wasm"), go.importObject)).instance);
  const elapsed = performance.now() - start;
  expect(globalThis.started).to.equal(true);
  return elapsed;
}
