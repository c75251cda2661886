// node:zlib's streams. A Worker that uses none of them does not get node:stream.
import { Transform } from "../../node/stream.js";
import * as codecs from "./codec.js";

const FLUSH = new Uint8Array(0);

const streamOf = (make: codecs.Make) => (options?: codecs.Options) => {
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
    transform: (chunk, _, done) => step(() => codec(chunk, chunk.length > 0 ? "more" : "flush"), done),
    flush: (done) => step(() => codec("", "finish"), done),
  });
  return Object.assign(stream, {
    // An empty write stands for a flush, so that it keeps its place among the others.
    flush: (...args: unknown[]) =>
      void stream.write(FLUSH, args.find((arg) => typeof arg === "function") as never),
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
