// How much fits in localStorage.
import { expect } from "chai";
import { valuesOf } from "./data.js";
import { stores } from "./stores.js";

/** Puts values until one is refused. Returns the bytes that each store took, and gave back. */
export async function capacity(kind, bytes) {
  const values = valuesOf(kind, bytes, 64);
  const held = {};
  for (const name of ["kvwasm", "baseline"]) {
    localStorage.clear();
    const count = await fill(stores[name], values);
    held[name] = 0;
    for (let i = 0; i < count; i++)
      held[name] += (await stores[name].get(`item:${i}`, "arrayBuffer")).byteLength;
  }
  localStorage.clear();
  return held;
}

async function fill(api, values) {
  for (let count = 0; ; count++) {
    try {
      await api.put(`item:${count}`, values[count % values.length]);
    } catch (error) {
      expect(error.name).to.equal("QuotaExceededError");
      return count;
    }
  }
}
