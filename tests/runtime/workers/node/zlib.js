import { once } from "node:events";
import { createRequire } from "node:module";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import zlib, { createGunzip, createGzip, gunzipSync, gzipSync } from "node:zlib";
import { thrown } from "../table.js";

const TEXT = "Zoë ".repeat(20_000);

/** Made by Node. */
const GZIPPED = Buffer.from("1f8b08000000000000034b4c4a0600c241243503000000", "hex");

const codeOf = async (work) => {
  try {
    return await work();
  } catch (error) {
    return [error.code, error.message];
  }
};

export default {
  "each of zlib's formats": () =>
    [
      ["gzip", "gunzip"],
      ["deflate", "inflate"],
      ["deflateRaw", "inflateRaw"],
      ["gzip", "unzip"],
      ["deflate", "unzip"],
    ].map(([pack, unpack]) => {
      const packed = zlib[`${pack}Sync`](TEXT, { level: zlib.constants.Z_BEST_COMPRESSION });
      return [
        Buffer.isBuffer(packed),
        packed[0],
        packed.length < 500,
        `${zlib[`${unpack}Sync`](packed)}` === TEXT,
      ];
    }),
  "gzip from elsewhere, and for elsewhere": async () => [
    `${gunzipSync(Buffer.concat([GZIPPED, GZIPPED]))}`,
    [gzipSync("abc").toString("hex"), gunzipSync(gzipSync("")).length],
    await new Response(new Response(gzipSync("é")).body.pipeThrough(new DecompressionStream("gzip"))).text(),
  ],
  "zlib's callbacks and streams": async () => {
    const packed = Readable.from([TEXT, "end"]).pipe(createGzip());
    return [
      `${await promisify(zlib.inflate)(await promisify(zlib.deflate)("é", { level: 1 }))}`,
      `${await buffer(packed.pipe(createGunzip()))}` === `${TEXT}end`,
    ];
  },
  async "a stream of gzip members, however it is cut"() {
    const bytes = [...GZIPPED, ...GZIPPED].map((byte) => Buffer.of(byte));
    const read = async (chunks) => `${await buffer(Readable.from(chunks).pipe(createGunzip()))}`;
    return [await read([GZIPPED, GZIPPED]), await read(bytes)];
  },
  async "a flush gets through a pipe"() {
    const packer = createGzip();
    const arrived = once(packer.pipe(createGunzip()), "data");
    packer.write("tick");
    packer.flush();
    return `${await arrived}`;
  },
  "zlib's options"() {
    const finishFlush = zlib.constants.Z_SYNC_FLUSH;
    const dictionary = Buffer.from("hello");
    return [
      zlib.deflateRawSync("hello", { finishFlush }).toString("hex"),
      `${gunzipSync(GZIPPED.subarray(0, -8), { finishFlush })}`,
      `${zlib.inflateSync(zlib.deflateSync("hello", { dictionary }), { dictionary })}`,
      `${zlib.inflateRawSync(zlib.deflateRawSync("hello", { dictionary }), { dictionary })}`,
      [16_383, 16_384, 16_385].map((size) => gunzipSync(gzipSync(Buffer.alloc(size), null)).length),
    ];
  },
  "damaged gzip": async () => [
    await codeOf(() => gunzipSync("text")),
    await codeOf(() => gunzipSync(GZIPPED.subarray(0, 15))),
    await codeOf(() => promisify(zlib.gunzip)(Buffer.from(GZIPPED).fill(0, 15, 16))),
    await thrown(() => gunzipSync(gzipSync(TEXT), { maxOutputLength: 100 })),
  ],
  "process.getBuiltinModule": () => [
    process.getBuiltinModule("node:zlib") === zlib,
    process.getBuiltinModule("querystring").stringify({ a: "é" }),
    ["none", "node:fs"].map((name) => process.getBuiltinModule(name) !== undefined),
  ],
  createRequire: async () => {
    const load = createRequire(import.meta.url);
    return [load("path").join("a", "../b"), load("node:zlib") === zlib, await thrown(() => load("left-pad"))];
  },
};
