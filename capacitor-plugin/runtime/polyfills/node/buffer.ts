// The `buffer` package, with the base64url encoding that Node gained after it.
import buffer from "buffer";

export const { Buffer, kMaxLength, INSPECT_MAX_BYTES } = buffer;
// Node has dropped it, and workerd has not.
export const SlowBuffer: unknown = Reflect.get(buffer, "SlowBuffer");
export const { Blob, File, atob, btoa } = globalThis;
export const constants = { MAX_LENGTH: kMaxLength, MAX_STRING_LENGTH: 2 ** 29 - 24 };

export function isAscii(bytes: Uint8Array): boolean {
  return Buffer.from(bytes).every((byte) => byte < 128);
}

export function isUtf8(bytes: Uint8Array): boolean {
  const given = Buffer.from(bytes);
  return given.equals(Buffer.from(given.toString()));
}

const isBase64url = (encoding: unknown) => typeof encoding === "string" && /^base64url$/i.test(encoding);

/** Its base64 decoder takes both alphabets, so reading needs only the other name. */
function acceptBase64url(owner: object, name: string, firstEncodingArgument = 1): void {
  const method = Reflect.get(owner, name);
  Reflect.set(owner, name, function (this: unknown, ...args: unknown[]) {
    const renamed = args.map((arg, i) => (i >= firstEncodingArgument && isBase64url(arg) ? "base64" : arg));
    return method.apply(this, renamed);
  });
}

acceptBase64url(Buffer, "isEncoding", 0);
acceptBase64url(Buffer, "from");
acceptBase64url(Buffer, "byteLength");
acceptBase64url(Buffer.prototype, "write");

const { toString: toText } = Buffer.prototype;
Buffer.prototype.toString = function (encoding?: BufferEncoding, start?: number, end?: number) {
  if (!isBase64url(encoding)) return toText.call(this, encoding, start, end);
  return toText
    .call(this, "base64", start, end)
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
};
