// Cold starts, each in a new browser. Each returns milliseconds.
import { expect } from "chai";
import { open } from "../support/store.js";

export async function seed(count) {
  const kv = await open();
  await kv.import(Array.from({ length: count }, (_, i) => ({ key: `key:${i}`, value: `value ${i}` })));
}

export async function kvwasm() {
  const start = performance.now();
  const value = await (await open()).api.get("key:0");
  const elapsed = performance.now() - start;
  expect(value).to.equal("value 0");
  return elapsed;
}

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
