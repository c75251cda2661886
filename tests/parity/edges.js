// Edge cases that run on kvwasm and on workerd. A row is [name, run, expected],
// and where the two differ on purpose, expected is differs(workerd, kvwasm).
import { drain, nowSeconds, streamOf, utf8 } from "../support/data.js";

const NO = "refused";
const TYPE = "TypeError";
const MiB = 1 << 20;

const differs = (workerd, kvwasm) => ({ sides: { workerd, kvwasm } });

/** Runs each call in turn, and gives its result or NO. */
async function each(items, call, onError = () => NO) {
  const results = [];
  for (const item of items) {
    try {
      results.push(await call(item));
    } catch (error) {
      results.push(onError(error));
    }
  }
  return results;
}
const all = (...calls) => each(calls, (call) => call());
const errorNames = (...calls) =>
  each(
    calls,
    (call) => call(),
    (error) => error.name,
  );

const names = async (kv, options) => (await kv.list(options)).keys.map((key) => key.name);
const bytesOf = async (kv, key) => [...new Uint8Array(await kv.get(key, "arrayBuffer"))];

async function fill(kv, keys, value = "v") {
  for (const key of keys) await kv.put(key, value);
}

const stored = (kv, values) => each(values, (value) => kv.put("k", value).then(() => kv.get("k")));
const usable = (kv, keys) => each(keys, (key) => kv.put(key, "v").then(() => kv.get(key)));
const listed = (kv, options) => kv.put("k", "v", options).then(async () => (await kv.list()).keys[0]);

/** The seconds that a put gives its key, tried again if a second ends meanwhile. */
async function lifetime(kv, options) {
  for (;;) {
    const now = nowSeconds();
    const [entry] = await all(() => listed(kv, options(now)));
    if (now === nowSeconds())
      return entry === NO ? NO : entry.expiration ? entry.expiration - now : "for ever";
  }
}
const ttls = (kv, values) => each(values, (expirationTtl) => lifetime(kv, () => ({ expirationTtl })));

const coercion = [
  [
    "keys become strings",
    async (kv) => {
      await fill(kv, [12, null, undefined, true, 5n, { toString: () => "object" }, ["a", "b"]]);
      return [await names(kv), await kv.get(12), await kv.get(null), await kv.get(undefined)];
    },
    [["12", "5", "a,b", "null", "object", "true", "undefined"], "v", "v", "v"],
  ],
  [
    "primitive values become strings",
    (kv) => stored(kv, [1.5, null, undefined, false, 7n]),
    ["1.5", "null", "undefined", "false", "7"],
  ],
  [
    "a prefix becomes a string",
    (kv) => fill(kv, ["10", "11", "20"]).then(() => names(kv, { prefix: 1 })),
    ["10", "11"],
  ],
  [
    "a missing argument or a symbol is a TypeError",
    (kv) =>
      errorNames(
        () => kv.get(),
        () => kv.getWithMetadata(),
        () => kv.put("k"),
        () => kv.delete(),
        () => kv.get(Symbol()),
        () => kv.put("k", Symbol()),
      ),
    Array(6).fill(TYPE),
  ],
  [
    "only an array means bulk, and its items become strings",
    (kv) =>
      fill(kv, ["true", "null", "[object Set]"]).then(() =>
        all(
          () => kv.get([true, null]),
          () => kv.get(new Set(["true"])),
        ),
      ),
    [
      new Map([
        ["true", "v"],
        ["null", "v"],
      ]),
      "v",
    ],
  ],
];

const values = [
  [
    "an object as a value is a TypeError",
    (kv) =>
      errorNames(
        ...[new Blob(["v"]), Object("v"), {}, [1], () => {}].map((value) => () => kv.put("k", value)),
      ),
    Array(5).fill(TYPE),
  ],
  [
    "views store their own bytes",
    (kv) => {
      const { buffer } = utf8("abcdefgh");
      return stored(kv, [
        buffer,
        new Uint16Array(buffer, 2, 2),
        new DataView(buffer, 7),
        new Uint8Array(buffer, 3, 0),
      ]);
    },
    ["abcdefgh", "cdef", "h", ""],
  ],
  [
    "shared and resizable buffers work",
    (kv) => {
      const buffers = [new SharedArrayBuffer(2), new ArrayBuffer(2, { maxByteLength: 8 })];
      for (const buffer of buffers) new Uint8Array(buffer).set(utf8("ok"));
      return stored(kv, [...buffers, ...buffers.map((buffer) => new Uint8Array(buffer))]);
    },
    Array(4).fill("ok"),
  ],
  [
    "a detached buffer stores as empty",
    (kv) => {
      const view = utf8("gone");
      const { buffer } = view;
      const dataView = new DataView(buffer);
      buffer.transfer();
      return stored(kv, [buffer, view, dataView]);
    },
    ["", "", ""],
  ],
  [
    "stream chunks are buffers, views or strings",
    (kv) =>
      stored(kv, [
        streamOf(utf8("a").buffer, new DataView(utf8("b").buffer), utf8(""), utf8("c")),
        streamOf(),
        streamOf("\ufeffé", "", utf8("a"), "🔑"),
        streamOf("\ud83d", "\udd11"),
        ...[7, null, Object("a")].map((chunk) => streamOf(chunk)),
      ]),
    ["abc", "", "\ufefféa🔑", "\ufffd\ufffd", NO, NO, NO],
  ],
  [
    "a stream of strings may be long",
    async (kv) => {
      const chunks = ["a", "日記".repeat(200_000), "🔑".repeat(30_000)];
      return (await stored(kv, [streamOf(...chunks)]))[0] === chunks.join("");
    },
    true,
  ],
  [
    "a locked stream is refused",
    (kv) => {
      const stream = streamOf(utf8("a"));
      stream.getReader();
      return stored(kv, [stream]);
    },
    [NO],
  ],
  [
    "a put from a stream that has already failed keeps the old value",
    (kv) =>
      kv.put("k", "old").then(() =>
        all(
          () =>
            kv.put("k", new ReadableStream({ start: (controller) => controller.error(new Error("failed")) })),
          () => new Promise((resolve) => setTimeout(resolve, 300)).then(() => kv.get("k")),
        ),
      ),
    [NO, "old"],
  ],
  [
    "a value may have 25 MiB",
    (kv) =>
      each([25 * MiB, 25 * MiB + 1], (size) =>
        kv.put("k", new Uint8Array(size)).then(async () => (await kv.get("k", "arrayBuffer")).byteLength),
      ),
    [25 * MiB, NO],
  ],
  [
    "an empty value reads in every type",
    (kv) =>
      kv.put("k", "").then(() =>
        all(
          () => kv.get("k"),
          () => bytesOf(kv, "k"),
          async () => (await drain(await kv.get("k", "stream"))).length,
          () => kv.get("k", "json"),
        ),
      ),
    ["", [], 0, NO],
  ],
];

const keys = [
  [
    "a key has 1 to 512 bytes and is not a dot or two",
    (kv) =>
      usable(kv, [
        "",
        ".",
        "..",
        "...",
        "a..b",
        "k".repeat(512),
        "k".repeat(513),
        "é".repeat(256),
        `${"é".repeat(256)}k`,
      ]),
    [NO, NO, NO, "v", "v", "v", NO, "v", NO],
  ],
  [
    "every method checks its key",
    (kv) =>
      each(["get", "getWithMetadata", "delete"], (method) =>
        each(["", "..", "k".repeat(513)], (key) => kv[method](key)),
      ),
    Array(3).fill([NO, NO, NO]),
  ],
  [
    "a lone surrogate in a key is refused",
    (kv) => usable(kv, ["a\ud800", "\udc00a", "\udc00\ud800"]),
    [NO, NO, NO],
  ],
  [
    "odd keys are ordinary",
    async (kv) => {
      await fill(kv, [
        "length",
        "__proto__",
        "a/../b",
        "%2F",
        "%",
        "a\u0001",
        "a\0b",
        "a\0",
        "a",
        '"\\',
        " ",
        "\uffff",
      ]);
      return [await names(kv), await kv.get("a\0b"), await kv.get("/")];
    },
    [
      [" ", '"\\', "%", "%2F", "__proto__", "a", "a\0", "a\0b", "a\u0001", "a/../b", "length", "\uffff"],
      "v",
      null,
    ],
  ],
  [
    "keys are not normalised",
    (kv) => kv.put("é", "v").then(() => each(["e\u0301", "É", "é "], (key) => kv.get(key))),
    [null, null, null],
  ],
];

const numbers = [
  [
    "a TTL coerces and truncates",
    (kv) => ttls(kv, [60, "90", 61.9, [75], 59.9, "soon"]),
    [60, 90, 61, 75, NO, NO],
  ],
  [
    "a TTL that counts as 0 is refused",
    (kv) => ttls(kv, [0, null, Number.NaN, Infinity, -60, 60n]),
    Array(6).fill(NO),
  ],
  [
    "a TTL is truncated, and then refused beyond int32",
    (kv) => ttls(kv, [2 ** 31 - 1, 2 ** 31 - 0.5, 2 ** 31]),
    [2 ** 31 - 1, 2 ** 31 - 1, NO],
  ],
  [
    "an expiration is at least 60 s away",
    (kv) =>
      each(
        [
          (now) => now + 60,
          (now) => `${now + 61}`,
          (now) => now + 62.9,
          (now) => now + 59,
          (now) => now,
          () => 0,
          () => null,
          (now) => now * 1000,
        ],
        (at) => lifetime(kv, (now) => ({ expiration: at(now) })),
      ),
    [60, 61, 62, NO, NO, NO, NO, NO],
  ],
  [
    "a TTL overrides an expiration, of which only the range is checked",
    (kv) =>
      each([5, 0, -1, null, 2 ** 31 - 1, 2 ** 31], (expiration) =>
        lifetime(kv, () => ({ expiration, expirationTtl: 100 })),
      ),
    [100, 100, 100, 100, 100, NO],
  ],
  [
    "cacheTtl is at least 30",
    (kv) =>
      kv
        .put("k", "v")
        .then(() =>
          each([30, "45", 30.5, undefined, 29, 0, null, 2 ** 31], (cacheTtl) => kv.get("k", { cacheTtl })),
        ),
    ["v", "v", "v", "v", NO, NO, NO, NO],
  ],
  [
    "a limit coerces, truncates and is at most 1,000",
    (kv) =>
      fill(kv, ["a", "b", "c"]).then(() =>
        each(
          ["2", 1.9, 0.5, 1000, 1000.5, 1001, 2 ** 31],
          async (limit) => (await names(kv, { limit })).length,
        ),
      ),
    [2, 1, 3, 3, 3, NO, NO],
  ],
];

const options = [
  [
    "null and undefined mean not given",
    (kv) =>
      all(
        () => listed(kv, null),
        () => listed(kv, { expiration: undefined, expirationTtl: undefined, metadata: undefined }),
        () => kv.get("k", null),
        () => kv.get("k", { type: undefined, cacheTtl: undefined }),
        ...[null, { cursor: null, prefix: null, limit: null }, { cursor: "", prefix: "", limit: 0 }].map(
          (given) => () => names(kv, given),
        ),
      ),
    [{ name: "k" }, { name: "k" }, "v", "v", ["k"], ["k"], ["k"]],
  ],
  [
    "inherited fields count",
    (kv) => listed(kv, Object.create({ metadata: 1, extra: 2 })),
    { name: "k", metadata: 1 },
  ],
  [
    "each field is read once",
    async (kv) => {
      const reads = [];
      const counting = (fields) => new Proxy(fields, { get: (_, name) => reads.push(name) && fields[name] });
      await kv.put("k", "v", counting({ expirationTtl: 60, metadata: 1 }));
      await kv.get("k", counting({ type: "text" }));
      await kv.list(counting({ limit: 1 }));
      return reads.sort();
    },
    ["cacheTtl", "cursor", "expiration", "expirationTtl", "limit", "metadata", "prefix", "type"],
  ],
  [
    "options of the wrong kind are refused",
    (kv) =>
      kv.put("k", "v").then(() =>
        all(
          () => kv.put("k", "v", "text"),
          () => kv.list(5),
          () => kv.get("k", "blob"),
          () => kv.get("k", { type: null }),
          () => kv.get("k", 5),
        ),
      ),
    Array(5).fill(NO),
  ],
  [
    "a put without options drops the old ones",
    (kv) => kv.put("k", "v", { metadata: 1, expirationTtl: 60 }).then(() => listed(kv)),
    { name: "k" },
  ],
];

const cycle = {};
cycle.self = cycle;

const metadata = [
  [
    "metadata is any JSON value",
    (kv) =>
      each([0, false, "", [], "é\ud800", { toJSON: () => 1 }, new Date(0)], async (metadata) => [
        (await listed(kv, { metadata })).metadata,
        (await kv.getWithMetadata("k")).metadata,
      ]),
    [0, false, "", [], "é\ud800", 1, "1970-01-01T00:00:00.000Z"].map((value) => [value, value]),
  ],
  [
    "metadata with no JSON form is refused",
    (kv) => each([cycle, 1n, () => {}, Symbol(), { toJSON() {} }], (metadata) => listed(kv, { metadata })),
    Array(5).fill(NO),
  ],
  ["null metadata is not listed", (kv) => listed(kv, { metadata: null }), { name: "k" }],
  [
    "metadata may have 1,024 bytes",
    (kv) =>
      each(
        ["m".repeat(1022), "m".repeat(1023), "é".repeat(511), "é".repeat(512)],
        async (metadata) => (await listed(kv, { metadata })).metadata.length,
      ),
    [1022, NO, 511, NO],
  ],
];

const bulk = [
  [
    "keys are counted before duplicates are merged",
    (kv) => each([0, 100, 101], async (count) => (await kv.get(Array(count).fill("k"))).size),
    [NO, 1, NO],
  ],
  [
    "one bad key or JSON value rejects a bulk read",
    (kv) =>
      kv
        .put("k", "{")
        .then(() =>
          all(...["", ".", "k".repeat(513)].map((key) => () => kv.get(["k", key])), () =>
            kv.get(["x", "k"], "json"),
          ),
        ),
    Array(4).fill(NO),
  ],
  [
    "a bulk read is text or JSON",
    (kv) =>
      kv
        .put("k", "v")
        .then(() => each(["arrayBuffer", "stream", "blob", { cacheTtl: 29 }], (type) => kv.get(["k"], type))),
    Array(4).fill(NO),
  ],
  [
    "a falsy value keeps its metadata",
    (kv) =>
      kv.put("k", "0", { metadata: 1 }).then(async () => (await kv.getWithMetadata(["k"], "json")).get("k")),
    { value: 0, metadata: 1 },
  ],
  [
    "a bulk result may have 25 MiB",
    (kv) =>
      kv
        .put("k", new Uint8Array(13 * MiB).fill(97))
        .then(() => each([["k"], ["k", "k"]], async (keys) => (await kv.get(keys)).get("k").length)),
    [13 * MiB, NO],
  ],
];

const text = [
  [
    "a byte order mark stays in a key",
    (kv) =>
      kv.put("\ufeffk", "v").then(() =>
        all(
          () => names(kv),
          () => kv.get("k"),
          () => kv.get(["\ufeffk"]),
        ),
      ),
    [["\ufeffk"], null, new Map([["\ufeffk", "v"]])],
  ],
  [
    "a single read keeps a byte order mark",
    (kv) =>
      kv.put("k", "\ufeff1").then(() =>
        all(
          () => kv.get("k"),
          () => kv.get("k", "json"),
          async () => (await kv.getWithMetadata("k")).value,
          () => kv.getWithMetadata("k", "json"),
        ),
      ),
    ["\ufeff1", NO, "\ufeff1", NO],
  ],
  [
    "a bulk read strips one byte order mark",
    async (kv) => {
      await kv.put("one", "\ufeff1");
      await kv.put("two", "\ufeff\ufeff2");
      return [
        [...(await kv.get(["one", "two"])).values()],
        (await kv.get(["one"], "json")).get("one"),
        (await kv.getWithMetadata(["one"], "json")).get("one"),
      ];
    },
    [["1", "\ufeff2"], 1, { value: 1, metadata: null }],
  ],
  [
    "ill-formed UTF-8 reads as U+FFFD",
    (kv) =>
      kv
        .put("k", Uint8Array.of(0xff, 97, 0xe2, 0x82, 98, 0xed, 0xa0, 0x80, 0xf0, 0x9f))
        .then(async () => [await kv.get("k"), (await kv.get(["k"])).get("k")]),
    Array(2).fill("\ufffda\ufffdb\ufffd\ufffd\ufffd\ufffd"),
  ],
];

const listing = [
  [
    "a full last page is complete, and has no cursor",
    (kv) => fill(kv, ["a", "b"]).then(() => kv.list({ limit: 2 })),
    { keys: [{ name: "a" }, { name: "b" }], list_complete: true, cacheStatus: null },
  ],
  [
    "a prefix is literal and has up to 512 bytes",
    (kv) =>
      fill(kv, ["a%b", "a_b", "A_b", "🔑"]).then(() =>
        each(["a_", "a%", "\ud83d", "k".repeat(512), "k".repeat(513)], (prefix) => names(kv, { prefix })),
      ),
    [["a_b"], ["a%b"], [], [], NO],
  ],
];

const differences = [
  [
    "an unknown option",
    (kv) =>
      all(
        () => kv.put("k", "v", { expirationTTL: 60 }),
        () => kv.get("x", { extra: undefined }),
        () => names(kv, { prefx: "z" }),
      ),
    differs([undefined, null, ["k"]], [NO, NO, NO]),
  ],
  ["a bad type on a missing key", (kv) => all(() => kv.get("k", "blob")), differs([null], [NO])],
  ['the bulk type ""', (kv) => all(async () => (await kv.get(["k"], "")).size), differs([1], [NO])],
  [
    "a bulk key with a lone surrogate",
    (kv) => all(async () => (await kv.get(["\ud800"])).size),
    differs([1], [NO]),
  ],
  [
    "a negative or non-finite limit",
    (kv) => each([-1, Number.NaN, Infinity], (limit) => names(kv, { limit })),
    differs([[], [], []], [NO, NO, NO]),
  ],
  [
    "a foreign cursor",
    async (kv) => {
      await fill(kv, ["a1", "a2", "b1"]);
      const { cursor } = await kv.list({ prefix: "a", limit: 1 });
      return all(
        () => names(kv, { prefix: "b", cursor }),
        () => names(kv, { cursor: "YTE=" }),
      );
    },
    differs([["b1"], ["a2", "b1"]], [NO, NO]),
  ],
  [
    "integer-like and __proto__ keys in a bulk read",
    (kv) =>
      fill(kv, ["7", "__proto__", "k"]).then(async () => [...(await kv.get(["k", "7", "__proto__"])).keys()]),
    differs(["k"], ["k", "7", "__proto__"]),
  ],
  [
    "NUL in a prefix",
    (kv) => fill(kv, ["a\0b"]).then(() => names(kv, { prefix: "a\0" })),
    differs([], ["a\0b"]),
  ],
  [
    "a lone surrogate in a text value",
    (kv) => stored(kv, ["a\ud800"]),
    differs(["a\ufffd\ufffd\ufffd"], ["a\ufffd"]),
  ],
  [
    "metadata that serialises to null",
    (kv) => listed(kv, { metadata: Number.NaN }),
    differs({ name: "k", metadata: null }, { name: "k" }),
  ],
  [
    "a buffer changed after put, and calls that are not awaited",
    async (kv, side) => {
      const bytes = utf8("a");
      const calls = [kv.put("k", bytes), kv.get("k"), kv.delete("k"), kv.get("k")];
      bytes[0] = 98;
      const [, first, , second] = await Promise.all(calls);
      // A race has no one answer to pin.
      return side === "workerd"
        ? [first, second].every((value) => ["a", "b", null].includes(value))
        : [first, second];
    },
    differs(true, ["a", null]),
  ],
  [
    "some argument errors",
    (kv) => {
      try {
        return kv.get().catch(() => "rejected");
      } catch {
        return "thrown";
      }
    },
    differs("thrown", "rejected"),
  ],
];

export const edges = Object.entries({
  coercion,
  values,
  keys,
  numbers,
  options,
  metadata,
  bulk,
  text,
  listing,
  differences,
}).flatMap(([area, rows]) =>
  rows.map(([name, run, expected]) => ({
    name: `${area}: ${name}`,
    run,
    expected: (side) => (expected?.sides ? expected.sides[side] : expected),
  })),
);
