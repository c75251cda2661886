// Rows with a yardstick of their own: each gives the times of "kvwasm" and "yardstick".
import { expect } from "chai";
import { openFeature } from "kvwasm";
import { CapacitorKV } from "kvwasm/native";
import { keysOf, valuesOf } from "./data.js";
import { race } from "./measure.js";
import { kvwasm } from "./stores.js";

const { localStorage } = window;
const values = valuesOf("text", 64, 101);
const pairs = keysOf(10_000).map((key, i) => [key, values[i % 101]]);
const entries = pairs.map(([key, value]) => ({ key, value }));

function setAll() {
  for (const [key, value] of pairs) localStorage.setItem(key, value);
}

/** Races two [set up, call] pairs, one call to a sample. */
const once = (contenders, check) =>
  race(contenders, 7, async ([setUp, call]) => {
    localStorage.clear();
    await setUp();
    return { calls: 1, call, check };
  });

async function listAndGet() {
  const all = [];
  for (let page; !page?.list_complete;) {
    page = await kvwasm.api.list({ cursor: page?.cursor });
    for (const { name } of page.keys) all.push({ key: name, value: await kvwasm.api.get(name) });
  }
  return all;
}

const nothing = () => {};
const importAll = () => kvwasm.import(entries);

const rows = {
  import: () =>
    once({ kvwasm: [nothing, importAll], yardstick: [nothing, setAll] }, () =>
      expect(localStorage.length).to.equal(10_000),
    ),

  clear() {
    function removeAll() {
      for (const [key] of pairs) localStorage.removeItem(key);
    }
    return once({ kvwasm: [importAll, () => kvwasm.clear()], yardstick: [setAll, removeAll] }, () =>
      expect(localStorage.length).to.equal(0),
    );
  },

  export: () =>
    once({ kvwasm: [importAll, () => kvwasm.export()], yardstick: [importAll, listAndGet] }, (all) =>
      expect(new Map(all.map(Object.values))).to.deep.equal(new Map(pairs)),
    ),

  "small put": () => smallCalls((api, i) => api.put(pairs[i % 100][0], values[i % 101])),
  "small get": () => smallCalls((api, i) => api.get(pairs[i % 100][0])),
};

/** CapacitorKV against LocalStorageKV. */
async function smallCalls(call) {
  let handle;
  // Each sample starts on an opening of its own, with nothing left to flush.
  const contenders = {
    kvwasm: () => openFeature(new CapacitorKV("in files")),
    yardstick: () => ({ ...kvwasm, dispose: nothing }),
  };
  localStorage.clear();
  return race(contenders, 21, async (open) => {
    await handle?.dispose();
    handle = await open();
    const { api } = handle;
    await handle.import(entries.slice(0, 100)).then(handle.flush);
    return {
      call: (i) => call(api, i),
      check: async (got, i) =>
        expect(got ?? (await api.get(pairs[i % 100][0]))).to.equal(values[got ? i % 100 : i % 101]),
    };
  }).finally(() => handle.clear().then(handle.dispose));
}

export const names = () => Object.keys(rows);
export const measure = (name) => rows[name]();
