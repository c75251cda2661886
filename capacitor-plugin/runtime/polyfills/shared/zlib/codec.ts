// gzip and deflate, by pako. Unlike fflate it checks the checksums, and so never gives damaged data.
import { Deflate, type DeflateOptions, Inflate, Z_FINISH, Z_NO_FLUSH, Z_SYNC_FLUSH } from "pako";
import { Buffer } from "../../node/buffer.js";
import { bytesOf } from "../bytes.js";

export interface Options extends Pick<DeflateOptions, "level" | "memLevel" | "strategy" | "windowBits"> {
  dictionary?: BufferSource;
  maxOutputLength?: number;
}

export type Input = string | BufferSource;

/** Takes input in pieces, and gives the output of each. */
export type Codec = (input: Input, end: "more" | "flush" | "finish") => Buffer;

export type Make = (options?: Options) => Codec;

const FLUSHES = { more: Z_NO_FLUSH, flush: Z_SYNC_FLUSH, finish: Z_FINISH } as const;
const CODES: Record<number, string> = { 2: "Z_NEED_DICT", "-3": "Z_DATA_ERROR", "-5": "Z_BUF_ERROR" };

function failure(errno: number, message: string): Error {
  return Object.assign(new Error(message), { errno, code: CODES[errno] ?? "Z_STREAM_ERROR" });
}

/** zlib tells the formats apart by `windowBits`, which `format` gives from the plain number. */
function codec(Engine: typeof Deflate | typeof Inflate, format: (bits: number) => number): Make {
  return ({
    windowBits,
    dictionary,
    maxOutputLength = Infinity,
    level = -1,
    memLevel = 8,
    strategy = 0,
  } = {}) => {
    const engine = new Engine({
      ...{ level, memLevel, strategy },
      ...(dictionary && { dictionary: bytesOf(dictionary) }),
      windowBits: format(windowBits || 15),
    });
    const chunks: Uint8Array[] = [];
    let size = 0;
    engine.onData = (chunk) => {
      size += chunk.length;
      if (size > maxOutputLength)
        throw new RangeError(`Cannot create a Buffer larger than ${maxOutputLength} bytes`);
      chunks.push(chunk);
    };
    let ended = false;
    engine.onEnd = (status) => {
      ended = true;
      if (status !== 0) throw failure(status, status === -5 ? TRUNCATED : Reflect.get(engine, "strm").msg);
    };
    return (input, end) => {
      engine.push(bytesOf(input), FLUSHES[end]);
      if (end === "finish" && !ended) throw failure(-5, TRUNCATED);
      return Buffer.concat(chunks.splice(0));
    };
  };
}

const TRUNCATED = "unexpected end of file";

export const deflate = /* @__PURE__ */ codec(Deflate, (bits) => bits);
export const deflateRaw = /* @__PURE__ */ codec(Deflate, (bits) => -bits);
export const gzip = /* @__PURE__ */ codec(Deflate, (bits) => bits + 16);
export const inflate = /* @__PURE__ */ codec(Inflate, (bits) => bits);
export const inflateRaw = /* @__PURE__ */ codec(Inflate, (bits) => -bits);
export const gunzip = /* @__PURE__ */ codec(Inflate, (bits) => bits + 16);
export const unzip = /* @__PURE__ */ codec(Inflate, (bits) => bits + 32);
