// The part of SubtleCrypto that hashes are enough for: digests, HMAC, PBKDF2 and HKDF.
import { hkdf } from "@noble/hashes/hkdf.js";
import { hmac } from "@noble/hashes/hmac.js";
import { sha1 } from "@noble/hashes/legacy.js";
import { pbkdf2Async } from "@noble/hashes/pbkdf2.js";
import { sha256, sha384, sha512 } from "@noble/hashes/sha2.js";
import type { CHash } from "@noble/hashes/utils.js";
import { fromBase64, toBase64 } from "../../../http/base64.js";
import { bytesOf, timingSafeEqual } from "./bytes.js";

type AlgorithmLike = string | (Algorithm & Partial<HmacKeyGenParams & Pbkdf2Params & HkdfParams>);

const HASHES: Record<string, CHash> = {
  "SHA-1": sha1,
  "SHA-256": sha256,
  "SHA-384": sha384,
  "SHA-512": sha512,
};

function unsupported(what: string): DOMException {
  return new DOMException(
    `${what} needs a secure context, and this page is on plain HTTP, as under Capacitor's live reload. ` +
      "Serve it over HTTPS, or from localhost with `adb reverse`.",
    "NotSupportedError",
  );
}

const fieldsOf = (given: AlgorithmLike) =>
  (typeof given === "string" ? { name: given } : given) as Exclude<AlgorithmLike, string>;
const nameOf = (given: AlgorithmLike | undefined) => `${given && fieldsOf(given).name}`.toUpperCase();

function hashOf(given: AlgorithmLike | undefined): CHash {
  const hash = HASHES[nameOf(given)];
  if (!hash) throw new DOMException(`There is no digest "${nameOf(given)}".`, "NotSupportedError");
  return hash;
}

const secrets = new WeakMap<object, Uint8Array>();

export class HashKey {
  readonly type = "secret";

  constructor(
    readonly algorithm: Algorithm & { hash?: Algorithm; length?: number },
    readonly extractable: boolean,
    readonly usages: KeyUsage[],
  ) {}

  get [Symbol.toStringTag](): string {
    return "CryptoKey";
  }
}

type KeyArguments = [algorithm: AlgorithmLike, extractable: boolean, usages: KeyUsage[]];

function newKey(secret: Uint8Array, ...[given, extractable, usages]: KeyArguments): HashKey {
  const name = nameOf(given);
  if (!["HMAC", "PBKDF2", "HKDF"].includes(name)) throw unsupported(`A key for ${name}`);
  const { hash } = fieldsOf(given);
  if (name === "HMAC") hashOf(hash);
  if (name === "HMAC" && secret.length === 0)
    throw new DOMException("An HMAC key cannot be empty.", "DataError");
  const algorithm =
    name === "HMAC" ? { name, hash: { name: nameOf(hash) }, length: secret.length * 8 } : { name };
  const key = new HashKey(algorithm, extractable, [...usages]);
  secrets.set(key, secret.slice());
  return key;
}

function secretOf(key: HashKey, algorithm: AlgorithmLike, usage: KeyUsage): Uint8Array {
  if (key.algorithm.name === nameOf(algorithm) && key.usages.includes(usage))
    return secrets.get(key) as Uint8Array;
  throw new DOMException(
    `The key does not allow "${usage}" with ${nameOf(algorithm)}.`,
    "InvalidAccessError",
  );
}

function hmacBits(given: AlgorithmLike): number {
  if (nameOf(given) !== "HMAC") throw unsupported(`A key for ${nameOf(given)}`);
  const { length, hash } = fieldsOf(given);
  return length ?? hashOf(hash).blockLen * 8;
}

async function derive(
  given: AlgorithmLike,
  key: HashKey,
  bits: number,
  usage: KeyUsage,
): Promise<Uint8Array> {
  const secret = secretOf(key, given, usage);
  if (!Number.isInteger(bits) || bits % 8 !== 0)
    throw new DOMException(`${bits} bits are not whole bytes.`, "OperationError");
  const { hash, salt, info, iterations } = fieldsOf(given) as Pbkdf2Params & HkdfParams;
  if (nameOf(given) === "HKDF") return hkdf(hashOf(hash), secret, bytesOf(salt), bytesOf(info), bits / 8);
  return pbkdf2Async(hashOf(hash), secret, bytesOf(salt), { c: iterations, dkLen: bits / 8 });
}

const mac = (usage: KeyUsage, algorithm: AlgorithmLike, key: HashKey, data: BufferSource) => {
  const secret = secretOf(key, algorithm, usage);
  return hmac(hashOf(key.algorithm.hash), secret, bytesOf(data));
};

const toBuffer = (bytes: Uint8Array) => Uint8Array.from(bytes).buffer;

const fromBase64url = (text: string) => fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"));

const toBase64url = (bytes: Uint8Array) =>
  toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");

const refusing = (name: string) => () => Promise.reject(unsupported(`crypto.subtle.${name}`));

export const subtle = {
  digest: async (algorithm: AlgorithmLike, data: BufferSource) => toBuffer(hashOf(algorithm)(bytesOf(data))),

  async importKey(format: KeyFormat, data: BufferSource | JsonWebKey, ...rest: KeyArguments) {
    const { k } = data as JsonWebKey;
    if (format !== "raw" && !(format === "jwk" && k)) throw unsupported(`A key for ${nameOf(rest[0])}`);
    return newKey(k ? fromBase64url(k) : bytesOf(data as BufferSource), ...rest);
  },

  async exportKey(format: KeyFormat, key: HashKey) {
    if (!key.extractable) throw new DOMException("The key is not extractable.", "InvalidAccessError");
    const secret = secrets.get(key) as Uint8Array;
    if (format === "raw") return toBuffer(secret);
    if (format !== "jwk")
      throw new DOMException(`A secret key has no format "${format}".`, "NotSupportedError");
    const alg = key.algorithm.hash?.name.replace("SHA-", "HS");
    return { kty: "oct", key_ops: key.usages, alg, ext: true, k: toBase64url(secret) };
  },

  generateKey: async (...args: KeyArguments) =>
    newKey(crypto.getRandomValues(new Uint8Array(hmacBits(args[0]) / 8)), ...args),

  sign: async (algorithm: AlgorithmLike, key: HashKey, data: BufferSource) =>
    toBuffer(mac("sign", algorithm, key, data)),

  async verify(algorithm: AlgorithmLike, key: HashKey, signature: BufferSource, data: BufferSource) {
    const expected = toBuffer(mac("verify", algorithm, key, data));
    return signature.byteLength === expected.byteLength && timingSafeEqual(signature, expected);
  },

  deriveBits: async (algorithm: AlgorithmLike, key: HashKey, bits: number) =>
    toBuffer(await derive(algorithm, key, bits, "deriveBits")),

  deriveKey: async (algorithm: AlgorithmLike, key: HashKey, ...rest: KeyArguments) =>
    newKey(await derive(algorithm, key, hmacBits(rest[0]), "deriveKey"), ...rest),

  encrypt: refusing("encrypt"),
  decrypt: refusing("decrypt"),
  wrapKey: refusing("wrapKey"),
  unwrapKey: refusing("unwrapKey"),
};
