// gzip and deflate, by pako's port of zlib. Unlike fflate it checks the checksums, and so never gives damaged data.
import * as pako from "pako";
import { unavailable } from "../../../unavailable.js";
import { Buffer } from "../../node/buffer.js";
import { bytesOf } from "../bytes.js";

export interface Options extends Pick<pako.DeflateOptions, "level" | "memLevel" | "strategy" | "windowBits"> {
  dictionary?: BufferSource;
  maxOutputLength?: number;
  flush?: Flush;
  finishFlush?: Flush;
  info?: boolean;
}

export type Input = string | BufferSource;
export type Flush = pako.Z_FlushMode;

/** Takes input in pieces, and gives the output of each. */
export type Codec = (input: Input, flush: Flush) => Buffer;

export type Make = (options: Options) => Codec;

/** Sets a stream up, and returns what moves it on until its input or its room runs out. */
type Open = (stream: pako.ZStream, windowBits: number, options: Options) => (flush: Flush) => number;

const CHUNK_BYTES = 16_384;
const DEFLATE_METHOD = 8;
const CODES: Record<number, string> = { 2: "Z_NEED_DICT", "-3": "Z_DATA_ERROR", "-5": "Z_BUF_ERROR" };

function failure(errno: number, message: string): Error {
  return Object.assign(new Error(message), { errno, code: CODES[errno] ?? "Z_STREAM_ERROR" });
}

function tooLarge(limit: number): Error {
  const error = new RangeError(`Cannot create a Buffer larger than ${limit} bytes`);
  return Object.assign(error, { code: "ERR_BUFFER_TOO_LARGE" });
}

/** The stream wants more input, or more room. */
const goesOn = (status: number) => status === pako.Z_OK || status === pako.Z_BUF_ERROR;

function expectOptions(status: number): void {
  if (status !== pako.Z_OK) throw new RangeError("An option of node:zlib is out of range.");
}

const deflating: Open = (stream, windowBits, { level = -1, memLevel = 8, strategy = 0, dictionary }) => {
  expectOptions(pako.zlibDeflateInit2(stream, level, DEFLATE_METHOD, windowBits, memLevel, strategy));
  if (dictionary) pako.zlibDeflateSetDictionary(stream, bytesOf(dictionary));
  return (flush) => pako.zlibDeflate(stream, flush);
};

const inflating: Open = (stream, windowBits, { dictionary }) => {
  expectOptions(pako.zlibInflateInit2(stream, windowBits));
  const useDictionary = () =>
    dictionary && pako.zlibInflateSetDictionary(stream, bytesOf(dictionary)) === pako.Z_OK;
  if (windowBits < 0) useDictionary(); // Raw data has no header to ask for it.
  // A gzip file may hold several members, and end in zeros.
  const hasNextMember = () =>
    stream.state.flags > 0 && stream.avail_in > 0 && stream.input[stream.next_in] !== 0;
  return () => {
    for (;;) {
      const status = pako.zlibInflate(stream, pako.Z_SYNC_FLUSH);
      if (status === pako.Z_STREAM_END && hasNextMember()) pako.zlibInflateReset(stream);
      else if (status !== pako.Z_NEED_DICT || !useDictionary()) return status;
    }
  };
};

/** zlib tells the formats apart by `windowBits`, which `format` gives from the plain number. */
function codec(open: Open, format: (bits: number) => number): Make {
  return (options) => {
    const { windowBits, maxOutputLength = Infinity, info } = options;
    if (info) throw unavailable("The option `info` of node:zlib");
    const stream = new pako.ZStream();
    const step = open(stream, format(windowBits || 15), options);
    return (given, flush) => {
      const input = bytesOf(given);
      Object.assign(stream, { input, next_in: 0, avail_in: input.length });
      const chunks: Uint8Array[] = [];
      let size = 0;
      let status: number;
      do {
        Object.assign(stream, { output: new Uint8Array(CHUNK_BYTES), next_out: 0, avail_out: CHUNK_BYTES });
        status = step(flush);
        chunks.push(stream.output.subarray(0, stream.next_out));
        size += stream.next_out;
        if (size > maxOutputLength) throw tooLarge(maxOutputLength);
      } while (goesOn(status) && stream.avail_out === 0);

      if (goesOn(status) && flush === pako.Z_FINISH)
        throw failure(pako.Z_BUF_ERROR, "unexpected end of file");
      if (!goesOn(status) && status !== pako.Z_STREAM_END)
        throw failure(status, stream.msg || "Missing dictionary");
      return Buffer.concat(chunks);
    };
  };
}

export const deflate = /* @__PURE__ */ codec(deflating, (bits) => bits);
export const deflateRaw = /* @__PURE__ */ codec(deflating, (bits) => -bits);
export const gzip = /* @__PURE__ */ codec(deflating, (bits) => bits + 16);
export const inflate = /* @__PURE__ */ codec(inflating, (bits) => bits);
export const inflateRaw = /* @__PURE__ */ codec(inflating, (bits) => -bits);
export const gunzip = /* @__PURE__ */ codec(inflating, (bits) => bits + 16);
export const unzip = /* @__PURE__ */ codec(inflating, (bits) => bits + 32);
