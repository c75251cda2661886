// The rows of the speed table. Each checks what it read.
import { expect } from "chai";
import { digest, streamOf, utf8 } from "../support/data.js";
import { collect } from "./baseline.js";
import { KINDS, keysOf, sizeName, valuesOf } from "./data.js";
import { race } from "./measure.js";
import { stock, stores } from "./stores.js";

/** With `few`, only the stores that the targets are about take part. */
const setting = { few: false };

const those = (able) =>
  Object.fromEntries(
    Object.entries(stores).filter(
      ([name, store]) => able(store) && (!setting.few || ["kvwasm", "baseline", "toBase64"].includes(name)),
    ),
  );

function fingerprint(value) {
  if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) return digest(new Uint8Array(value));
  return digest(utf8(typeof value === "string" ? value : JSON.stringify(value)));
}

const CHUNK = 16 << 10;
const chunked = (bytes) =>
  streamOf(
    ...Array.from({ length: Math.ceil(bytes.length / CHUNK) }, (_, i) =>
      bytes.subarray(i * CHUNK, (i + 1) * CHUNK),
    ),
  );

function valueRows(kind, bytes, halfFull = false) {
  const { type } = KINDS[kind];
  const read =
    type === "stream"
      ? async (store, key) => collect(await store.get(key, type))
      : (store, key) => store.get(key, type);

  // Keys and values come round at different rates, because storing an equal value is free.
  const row = (trial) => () => {
    const keys = keysOf(bytes < 1 << 20 ? 16 : 1);
    const values = valuesOf(kind, bytes, bytes < 1 << 20 ? 17 : 3);
    const pairs = keys.map((key, i) => [key, values[i]]);
    return race(
      those(
        (store) =>
          (store.types?.includes(type) ?? true) && !(type === "arrayBuffer" && bytes > store.maxBytes),
      ),
      11,
      async (store) => {
        await stock(store, pairs, undefined, halfFull);
        return trial(
          store,
          (i) => keys[i % keys.length],
          (i) => values[i % values.length],
          keys.length,
        );
      },
    );
  };

  return {
    [`put ${kind}, ${sizeName(bytes)}`]: row((store, key, value) => ({
      call: (i) => store.put(key(i), type === "stream" ? chunked(value(i)) : value(i)),
      check: async (_, i) => expect(fingerprint(await read(store, key(i)))).to.equal(fingerprint(value(i))),
    })),
    [`get ${kind}, ${sizeName(bytes)}`]: row((store, key, value, count) => ({
      call: (i) => read(store, key(i)),
      check: (result, i) => expect(fingerprint(result)).to.equal(fingerprint(value(i % count))),
    })),
  };
}

function smallPairs(count, bytes) {
  const values = valuesOf("text", bytes, Math.min(count, 100));
  return keysOf(count).map((key, i) => [key, values[i % values.length]]);
}

function withPairs(count, bytes, able, trial, options) {
  const pairs = smallPairs(count, bytes);
  const rounds = count > 10_000 ? 3 : count > 1000 ? 5 : 11;
  const contenders = those((store) => able(store) && (count <= 10_000 || !store.slow));
  return race(contenders, rounds, async (store) => {
    await stock(store, pairs, options);
    return trial(store, pairs);
  });
}

const any = () => true;
const metadata = { type: "text/plain", updatedAt: 1_790_000_000_000, tags: ["home"] };

const otherRows = {
  "getWithMetadata, 1 KiB": () =>
    withPairs(
      16,
      1024,
      (store) => store.getWithMetadata,
      (store, pairs) => ({
        call: (i) => store.getWithMetadata(pairs[i % 16][0]),
        check: (result, i) =>
          expect(result).to.deep.equal({ value: pairs[i % 16][1], metadata, cacheStatus: null }),
      }),
      { metadata },
    ),
  delete: () =>
    withPairs(1000, 64, any, (store, pairs) => ({
      calls: store.fill ? 100 : 1000,
      call: (i) => store.delete(pairs[i][0]),
      check: async (_, i) => expect((await store.get(pairs[i][0])) ?? null).to.equal(null),
    })),
  ...Object.fromEntries(
    [64, 1024].map((bytes) => [
      `bulk get of 100, ${sizeName(bytes)}`,
      () =>
        withPairs(100, bytes, any, (store, pairs) => {
          const keys = pairs.map(([key]) => key);
          return { call: () => store.get(keys), check: (result) => expect([...result]).to.deep.equal(pairs) };
        }),
    ]),
  ),
};

async function allPages(store, prefix, limit) {
  const names = [];
  for (let page; !page?.list_complete;) {
    page = await store.list({ prefix, limit, cursor: page?.cursor });
    for (const { name } of page.keys) names.push(name);
  }
  return names;
}

function listRows(count, bytes, label) {
  const sorted = (pairs, prefix) =>
    pairs
      .map(([key]) => key)
      .filter((key) => key.startsWith(prefix))
      .sort();
  const same = (got, want) => expect(`${got}`).to.equal(`${want}`);
  const narrow = `note:${"a7c".slice(0, Math.log10(count) - 2)}`;
  return {
    [`list a page of ${label}`]: () =>
      withPairs(count, bytes, any, (store, pairs) => ({
        call: () => store.list({}),
        check: ({ keys }) =>
          store.scansOnly
            ? same(keys.length, 1000)
            : same(
                keys.map((key) => key.name),
                sorted(pairs, "").slice(0, 1000),
              ),
      })),
    [`list a narrow prefix of ${label}`]: () =>
      withPairs(count, bytes, any, (store, pairs) => ({
        call: () => allPages(store, narrow),
        check: (names) => same(names.sort(), sorted(pairs, narrow)),
      })),
    [`list all of ${label}`]: () =>
      withPairs(
        count,
        bytes,
        (store) => !store.scansOnly && (count <= 10_000 || [stores.kvwasm, stores.baseline].includes(store)),
        (store, pairs) => ({
          calls: count > 10_000 ? 1 : undefined,
          call: () => allPages(store, ""),
          check: (names) => same(names, sorted(pairs, "")),
        }),
      ),
  };
}

/** WebKit's quota has no room for 100,000 keys. */
const keyCounts = "chrome" in window ? [1000, 10_000, 100_000] : [1000, 10_000];

const rows = Object.assign(
  {},
  ...Object.keys(KINDS).flatMap((kind) =>
    [64, 1 << 10, 16 << 10, 1 << 20].map((bytes) => valueRows(kind, bytes)),
  ),
  otherRows,
  ...keyCounts.map((count) => listRows(count, 8, `${count.toLocaleString("en")} keys`)),
  Object.fromEntries(Object.entries(listRows(1000, 2048, "1,000 keys of 2 KiB")).slice(0, 1)),
);

const halfFullRows = Object.assign(
  {},
  ...["text", "JSON"].flatMap((kind) => [64, 1 << 10, 16 << 10].map((bytes) => valueRows(kind, bytes, true))),
);

/** Each gives the microseconds for one key, at each number of keys. */
const listingRows = Object.fromEntries(
  [20, 1000].map((limit) => [
    `list all, ${limit.toLocaleString("en")} to a page`,
    async () => {
      const perKey = {};
      for (const count of keyCounts) {
        await stock(stores.kvwasm, smallPairs(count, 8));
        const trial = () => ({
          call: () => allPages(stores.kvwasm, "", limit),
          check: (names) => expect(names).to.have.length(count),
        });
        perKey[count] = (await race({ kvwasm: stores.kvwasm }, 5, trial)).kvwasm / count;
      }
      return perKey;
    },
  ]),
);

const tables = { speed: rows, halfFull: halfFullRows, listing: listingRows };

export const names = (table) => Object.keys(tables[table]);

export function measure(name, table, few) {
  setting.few = few;
  return tables[table][name]();
}
