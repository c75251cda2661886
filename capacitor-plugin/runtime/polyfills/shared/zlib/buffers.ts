// node:zlib's functions for a whole buffer.
import { Z_FINISH } from "pako";
import { type Callback, callBack } from "../crypto/callback.js";
import * as codecs from "./codec.js";

const sync = (make: codecs.Make) => (input: codecs.Input, options?: codecs.Options) =>
  make(options ?? {})(input, options?.finishFlush ?? Z_FINISH);

const withCallback =
  (make: codecs.Make) =>
  (input: codecs.Input, ...rest: unknown[]): void => {
    const callback = rest.pop() as Callback<Uint8Array>;
    callBack(
      callback,
      new Promise<Uint8Array>((resolve) => resolve(sync(make)(input, rest[0] as codecs.Options))),
    );
  };

export const deflateSync = /* @__PURE__ */ sync(codecs.deflate);
export const deflateRawSync = /* @__PURE__ */ sync(codecs.deflateRaw);
export const gzipSync = /* @__PURE__ */ sync(codecs.gzip);
export const inflateSync = /* @__PURE__ */ sync(codecs.inflate);
export const inflateRawSync = /* @__PURE__ */ sync(codecs.inflateRaw);
export const gunzipSync = /* @__PURE__ */ sync(codecs.gunzip);
export const unzipSync = /* @__PURE__ */ sync(codecs.unzip);

export const deflate = /* @__PURE__ */ withCallback(codecs.deflate);
export const deflateRaw = /* @__PURE__ */ withCallback(codecs.deflateRaw);
export const gzip = /* @__PURE__ */ withCallback(codecs.gzip);
export const inflate = /* @__PURE__ */ withCallback(codecs.inflate);
export const inflateRaw = /* @__PURE__ */ withCallback(codecs.inflateRaw);
export const gunzip = /* @__PURE__ */ withCallback(codecs.gunzip);
export const unzip = /* @__PURE__ */ withCallback(codecs.unzip);
