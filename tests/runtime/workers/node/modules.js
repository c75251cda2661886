import assert from "node:assert";
import strict from "node:assert/strict";
import { Buffer as Imported, isUtf8, SlowBuffer } from "node:buffer";
import { EventEmitter, on, once, setMaxListeners } from "node:events";
import path from "node:path";
import { env } from "node:process";
import querystring from "node:querystring";
import { PassThrough, Readable, Transform, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { ReadableStream as WebStream } from "node:stream/web";
import { StringDecoder } from "node:string_decoder";
import { setTimeout as sleep } from "node:timers/promises";
import * as url from "node:url";
import util, { promisify } from "node:util";
import { streamOf, thrown } from "../table.js";
import required from "./required.cjs";

const greetingAtStart = process.env.GREETING;

export default {
  Buffer: () => {
    const bytes = Buffer.from("日記ÿ>?");
    return [
      ["hex", "base64", "base64url", "latin1", "utf16le"].map((encoding) => bytes.toString(encoding)),
      [
        Buffer.from("-_8", "base64url"),
        Buffer.byteLength("-_8", "base64url"),
        Buffer.isEncoding("base64url"),
      ],
      [Buffer.concat([bytes, Buffer.alloc(2, 1)]).readUInt32BE(8), Buffer.isBuffer(bytes.subarray(1))],
      [Imported === Buffer, globalThis.Buffer === Buffer, isUtf8(bytes), isUtf8(bytes.subarray(1))],
      SlowBuffer(3).length,
    ];
  },
  "process.env": () => [
    greetingAtStart,
    Object.entries({ ...process.env }).sort(), // workerd has them in no set order.
    env === process.env,
    globalThis.process.env.LIMITS,
  ],
  process: async () => [
    [process.platform, process.version, process.cwd(), process.argv, `${process}`, typeof process.browser],
    await new Promise((resolve) => process.nextTick(resolve, "next")),
  ],
  timers: async () => {
    const fired = [];
    clearTimeout(setTimeout(() => fired.push("cleared")));
    clearTimeout(+setTimeout(() => fired.push("cleared by number")));
    setTimeout(() => fired.push("unreferenced")).unref();
    await new Promise((resolve) => setImmediate(resolve));
    return [await sleep(5, "slept"), fired];
  },
  events: async () => {
    const emitter = new EventEmitter();
    const heard = once(emitter, "note");
    return [
      emitter.emit("note", 1, 2),
      await heard,
      await thrown(() => emitter.emit("error", new RangeError())),
    ];
  },
  "events.on": async () => {
    const emitter = new EventEmitter();
    const controller = new AbortController();
    setMaxListeners(20, emitter);
    const events = on(emitter, "note", { signal: controller.signal });
    emitter.emit("note", 1);
    setTimeout(() => emitter.emit("note", 2, 3));
    const heard = [];
    const end = await thrown(async () => {
      for await (const args of events) if (heard.push(args) === 2) controller.abort();
    });
    return [heard, end, emitter.listenerCount("note"), emitter.getMaxListeners()];
  },
  util: async () => [
    util.format("%s has %d: %j", "Zoë", 2, { a: 1 }, new Map([[1, new Set([2])]])),
    util.inspect({ a: { b: { c: { d: 1 } } }, list: [undefined, 1n], date: new Date(0) }),
    [
      util.isDeepStrictEqual({ a: 1, b: 2 }, { b: 2, a: 1 }),
      util.isDeepStrictEqual(new Set([1]), new Set([2])),
    ],
    [
      util.types.isDate(new Date()),
      util.types.isUint8Array(Buffer.alloc(1)),
      new util.TextEncoder().encode("é").length,
    ],
    await promisify((a, done) => done(null, a + 1))(1),
  ],
  assert: () =>
    Promise.all(
      [
        () => assert(false),
        () => assert.equal(1, "1"),
        () => strict.equal(1, "1"),
        () => assert.deepStrictEqual(new Map([[1, 2]]), new Map([[1, 3]])),
      ].map(thrown),
    ),
  path: () => [
    path.join("a\\b", "..", "c/"),
    path.resolve("x"),
    path.parse("/a/b.tar.gz"),
    path.posix.relative("/a/b", "/a/c"),
  ],
  "url, querystring and string_decoder": () => {
    const decoder = new StringDecoder();
    return [
      [url.parse("https://a.example/b?c=1&c=2", true).query, url.format({ host: "a", pathname: "b c" })],
      [querystring.parse("a=%E6%97%A5&b"), querystring.stringify({ a: ["é", 2] })],
      [decoder.write(Buffer.from([0xe6, 0x97])), decoder.end(Buffer.from([0xa5]))],
    ];
  },
  stream: async () => {
    const upper = new Transform({ transform: (chunk, _, done) => done(null, `${chunk}`.toUpperCase()) });
    const end = new PassThrough();
    const [result] = await Promise.all([text(end), pipeline(Readable.from(["a", "b"]), upper, end)]);
    return [result, end instanceof EventEmitter];
  },
  "Readable to and from the web's": async () => {
    const web = Readable.toWeb(Readable.from([Buffer.from("a"), Buffer.from("b")]));
    return [
      web instanceof WebStream,
      await new Response(web).text(),
      await text(Readable.fromWeb(streamOf("c", "d"))),
    ];
  },
  "Writable.toWeb": async () => {
    const written = [];
    const sink = new Writable({ write: (chunk, _, done) => done(void written.push(`${chunk}`)) });
    const writer = Writable.toWeb(sink).getWriter();
    await writer.write("a");
    await writer.write(Buffer.from("b"));
    return written;
  },
  "Writable.fromWeb": async () => {
    const written = [];
    const write = (chunk) => void written.push(new TextDecoder().decode(chunk));
    await pipeline(Readable.from([Buffer.from("c")]), Writable.fromWeb(new WritableStream({ write })));
    return written;
  },
  "require, without the prefix": required,
  "a dynamic import": async () => (await import("node:path")).basename("/a/b"),
};
