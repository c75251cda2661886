// node:zlib's streams. A Worker that uses none of them does not get node:stream.
import { Z_FINISH, Z_FULL_FLUSH, Z_NO_FLUSH } from "pako";
import { Buffer } from "../../node/buffer.js";
import { Transform } from "../../node/stream.js";
import * as codecs from "./codec.js";

/** A flush is written as an empty chunk, so that it keeps its place among the others. */
const flushes = /* @__PURE__ */ new WeakMap<object, codecs.Flush>();

const streamOf = (make: codecs.Make) => (options?: codecs.Options) => {
  const { flush = Z_NO_FLUSH, finishFlush = Z_FINISH } = options ?? {};
  const codec = make({ ...options, maxOutputLength: undefined });
  const step = (work: () => Uint8Array, done: (error?: Error | null, output?: Uint8Array) => void) => {
    let output: Uint8Array;
    try {
      output = work();
    } catch (error) {
      return done(error as Error);
    }
    done(null, output);
  };
  const stream = new Transform({
    transform: (chunk, _, done) => step(() => codec(chunk, flushes.get(chunk) ?? flush), done),
    flush: (done) => step(() => codec("", finishFlush), done),
  });
  return Object.assign(stream, {
    flush(...args: unknown[]) {
      const chunk = Buffer.alloc(0);
      flushes.set(chunk, typeof args[0] === "number" ? (args[0] as codecs.Flush) : Z_FULL_FLUSH);
      stream.write(chunk, args.find((arg) => typeof arg === "function") as never);
    },
    close: (done?: () => void) => void stream.once("close", () => done?.()).destroy(),
  });
};

export const createDeflate = /* @__PURE__ */ streamOf(codecs.deflate);
export const createDeflateRaw = /* @__PURE__ */ streamOf(codecs.deflateRaw);
export const createGzip = /* @__PURE__ */ streamOf(codecs.gzip);
export const createInflate = /* @__PURE__ */ streamOf(codecs.inflate);
export const createInflateRaw = /* @__PURE__ */ streamOf(codecs.inflateRaw);
export const createGunzip = /* @__PURE__ */ streamOf(codecs.gunzip);
export const createUnzip = /* @__PURE__ */ streamOf(codecs.unzip);
