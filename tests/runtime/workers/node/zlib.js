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
