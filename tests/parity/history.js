// Random calls, odd ones included. They avoid only what edges.js lists as a difference.
import { digest, drain, random, streamOf, utf8 } from "../support/data.js";

const PIECES = [
  "a",
  "b",
  "ab",
  "/",
  ".",
  "..",
  "%",
  "%2F",
  " ",
  "\0",
  "\u0001",
  "é",
  "e\u0301",
  "鍵",
  "\uff5e",
  "🔑",
  "\ufeff",
  "_",
  "+",
  "?",
  "#",
  "\\",
  '"',
  "\n",
];
const ODD_KEYS = [
  "",
  ".",
  "..",
  "k".repeat(512),
  "k".repeat(513),
  "鍵".repeat(171),
  "length",
  "constructor",
  null,
  true,
];
const TEXTS = ["", "plain", "1", '{"a":[1,null]}', "{", "\ufeff[2]", "\ufeff\ufeffx", "日本語🌍", "\0"];
const METADATA = [
  undefined,
  undefined,
  null,
  0,
  false,
  "",
  { n: 1 },
  ["é"],
  "m".repeat(1022),
  "m".repeat(1023),
  1n,
  () => {},
];
const TTLS = [86_400, "90000", 86_400.9, 59, 0, -1, null, Number.NaN, 2 ** 31];
const EXPIRATIONS = [2_100_000_000, "2100000001", 2_100_000_002.5, 1000, 0, null, 1.8e12];
const TYPES = [
  undefined,
  null,
  "text",
  "json",
  "arrayBuffer",
  "stream",
  { type: "json" },
  { cacheTtl: 30 },
  { cacheTtl: 29 },
];
const LIMITS = [undefined, null, 0, 1, 2, "3", 7.5, 1000, 1001];

/** Makes `count` calls, and returns a line for each with its outcome. */
export async function history(kv, seed, count, show) {
  const r = random(seed);
  const word = (pieces) => Array.from({ length: pieces }, () => r.pick(PIECES)).join("");
  const pool = Array.from({ length: 40 }, () => word(1 + r.below(3)));
  const key = () => (r.chance(5) ? r.pick(ODD_KEYS) : r.pick(pool));

  function value() {
    const bytes = r.chance(3) ? utf8(word(30_000)) : r.bytes(r.below(r.chance(10) ? 3000 : 12));
    const cut = r.below(bytes.length + 1);
    return r.pick([
      () => r.pick(TEXTS),
      () => r.pick(TEXTS),
      () => word(r.below(400)),
      () => r.pick([12, null, undefined, {}, true]),
      () => bytes.buffer,
      () => new DataView(bytes.buffer, cut),
      () => streamOf(bytes.slice(0, cut), bytes.slice(cut)),
    ])();
  }

  async function settle(result) {
    if (result instanceof ReadableStream) return `stream ${digest(await drain(result))}`;
    if (result instanceof ArrayBuffer) return `bytes ${digest(new Uint8Array(result))}`;
    return typeof result === "string" && result.length > 50 ? `text ${digest(utf8(result))}` : result;
  }

  async function bulk(method, keys, type) {
    const entries = [];
    for (const [name, found] of await kv[method](keys, type)) {
      // workerd gives a falsy value bare, where kvwasm pairs it with its metadata.
      const { value, metadata } = method === "getWithMetadata" && found ? found : { value: found };
      entries.push([name, await settle(value), value ? metadata : null]);
    }
    return entries;
  }

  async function pages(prefix, limit) {
    const seen = [];
    for (let page; !page?.list_complete;) {
      page = await kv.list({ prefix, limit, cursor: page?.cursor });
      // The two sides put at different times, so only a fixed expiration can be compared.
      const comparable = ({ expiration, ...rest }) => [rest, expiration < 2e9 ? "TTL" : expiration];
      seen.push(page.keys.map(comparable), Object.keys(page).sort());
    }
    return seen;
  }

  const sometimes = (choices) => (r.chance(20) ? r.pick(choices) : undefined);
  const put = () => [
    "put",
    [
      key(),
      value(),
      { metadata: r.pick(METADATA), expirationTtl: sometimes(TTLS), expiration: sometimes(EXPIRATIONS) },
    ],
  ];
  const keys = () => Array.from({ length: r.chance(2) ? 101 : r.below(6) }, key);
  const draws = [
    put,
    put,
    put,
    () => ["delete", [key()]],
    () => ["get", [key(), r.pick(TYPES)]],
    () => ["get", [key(), r.pick(TYPES)]],
    () => ["getWithMetadata", [key(), r.pick(TYPES)]],
    () => ["bulk", [r.pick(["get", "getWithMetadata"]), keys(), r.pick(TYPES)]],
    () => ["pages", [r.chance(20) ? undefined : word(1).replace("\0", "a"), r.pick(LIMITS)]],
  ];
  const calls = {
    put: (...args) => kv.put(...args),
    delete: (...args) => kv.delete(...args),
    get: async (...args) => settle(await kv.get(...args)),
    async getWithMetadata(...args) {
      const result = await kv.getWithMetadata(...args);
      return { ...result, value: await settle(result.value) };
    },
    bulk,
    pages,
  };

  const lines = [];
  for (let i = 0; i < count; i++) {
    const [method, args] = r.pick(draws)();
    const call = `${method} ${show(args).slice(0, 200)}`;
    const outcome = await (async () => show(await calls[method](...args)))().catch(() => "refused");
    lines.push(`${call} => ${outcome}`);
  }
  return lines;
}
