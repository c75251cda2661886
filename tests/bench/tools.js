// Rows with a yardstick of their own: each gives the times of "kvwasm" and "yardstick".
import { expect } from "chai";
import { Hono } from "hono";
import { openFeature } from "kvwasm";
import { workersCapacitor } from "kvwasm/capacitor";
import { CapacitorKV } from "kvwasm/native";
import { keysOf, valuesOf } from "./data.js";
import { race } from "./measure.js";
import { kvwasm, stock } from "./stores.js";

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
  for (let page; !page?.list_complete; ) {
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

  async host() {
    const worker = new Hono().get("/api/notes/:id", async (c) =>
      c.text(await c.env.KV.get(c.req.param("id"))),
    );
    const env = { KV: kvwasm.api };
    const [note] = valuesOf("JSON", 1024, 1);
    await stock(kvwasm.api, [["1", note]]);
    const runtime = workersCapacitor({ worker, baseURL: "https://example.com/api", env });
    const contenders = {
      kvwasm: () => fetch("/api/notes/1"),
      yardstick: () => worker.fetch(new Request("https://example.com/api/notes/1"), env, {}),
    };
    const trial = (request) => ({
      call: async () => (await request()).text(),
      check: (text) => expect(text).to.equal(note),
    });
    return race(contenders, 21, trial).finally(runtime.dispose);
  },

  async copy() {
    let handle;
    // The copy's listener is part of the cost, so it is open for its own samples only.
    const contenders = {
      kvwasm: () => openFeature(new CapacitorKV("copied")),
      yardstick: () => ({ ...kvwasm, dispose: nothing }),
    };
    return race(contenders, 21, async (open) => {
      await handle?.dispose();
      handle = await open();
      const { api } = handle;
      return {
        call: (i) => api.put(pairs[i % 100][0], values[i % 101]),
        check: async (_, i) => expect(await api.get(pairs[i % 100][0])).to.equal(values[i % 101]),
      };
    });
  },
};

export const measure = (name) => rows[name]();
