// WebCrypto on a page that is not a secure context, as under Capacitor's live reload.
import { randomUUID } from "node:crypto";
import { sign, verify } from "hono/jwt";
import { hex, table, thrown, utf8 } from "../table.js";

const { subtle } = crypto;
const HMAC = { name: "HMAC", hash: "SHA-256" };
const password = (name) => subtle.importKey("raw", utf8("pass"), name, false, ["deriveBits", "deriveKey"]);

export default table({
  UUIDs: () =>
    [crypto.randomUUID(), randomUUID()].map((id) => /^\w{8}-\w{4}-4\w{3}-[89ab]\w{3}-\w{12}$/.test(id)),
  digests: () =>
    Promise.all(
      ["md5", "SHA-1", "sha-256", { name: "SHA-384" }, "SHA-512", "none"].map((name) =>
        thrown(() => subtle.digest(name, utf8("é")).then(hex)),
      ),
    ),
  async HMAC() {
    const key = await subtle.importKey("raw", utf8("key"), HMAC, true, ["sign", "verify"]);
    const signature = await subtle.sign("HMAC", key, utf8("a"));
    const jwk = await subtle.exportKey("jwk", key);
    const verifier = await subtle.importKey("jwk", jwk, HMAC, false, ["verify"]);
    return [
      [
        hex(signature),
        jwk.k,
        jwk.alg,
        key.type,
        key.algorithm.hash.name,
        key.algorithm.length,
        key instanceof CryptoKey,
      ],
      await Promise.all(["a", "b"].map((text) => subtle.verify(HMAC, verifier, signature, utf8(text)))),
      [
        await thrown(() => subtle.sign(HMAC, verifier, utf8("a"))),
        await thrown(() => subtle.exportKey("raw", verifier)),
        await thrown(() => subtle.exportKey("spki", key)),
      ],
      (await subtle.exportKey("raw", await subtle.generateKey(HMAC, true, ["sign"]))).byteLength,
    ];
  },
  async "derived keys"() {
    const pbkdf2 = { name: "PBKDF2", hash: "SHA-256", salt: utf8("salt"), iterations: 10 };
    const hkdf = { name: "HKDF", hash: "SHA-512", salt: utf8(""), info: utf8("info") };
    const derived = await subtle.deriveKey(pbkdf2, await password("PBKDF2"), HMAC, true, ["sign"]);
    return [
      await subtle.deriveBits(pbkdf2, await password("PBKDF2"), 128),
      await subtle.deriveBits(hkdf, await password("HKDF"), 256),
      await subtle.exportKey("raw", derived),
    ].map(hex);
  },
  "Hono's JWT": async () => verify(await sign({ sub: "Zoë" }, "secret", "HS256"), "secret", "HS256"),
  // The test looks at this one's answer on the device alone.
  AES: () =>
    subtle.generateKey({ name: "AES-GCM", length: 128 }, false, ["encrypt"]).then(
      () => "made",
      ({ message }) => message,
    ),
});
