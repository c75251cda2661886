// What must still be there after a reload or a restart.
import { expect } from "chai";
import { digest, random } from "../support/data.js";
import { names, open, storageKeys } from "../support/store.js";

const NAMESPACE = "odd:\ud800\0\uffff";
const KEYS = ["\0", "\u0001", "plain", "\ufeffbom", "\ufffd", "\ufffe", "\uffff", "🔑"];

/** Every code unit, in an order that does not compress. Stored once at each alignment. */
const everyUnit = new Uint8Array(Uint16Array.from({ length: 65_536 }, (_, i) => i * 40_503).buffer);
const shifted = Uint8Array.from([0, ...everyUnit]);

export async function write() {
  const { api } = await open(NAMESPACE);
  for (const key of KEYS) await api.put(key, key, { metadata: { key } });
  await api.put("units", everyUnit);
  await api.put("units, shifted", shifted);
  await api.put("words", random(1).hex(10).repeat(20_000));
  await api.put("zz brief", "v", { expirationTtl: 600 });

  const seen = new Set(storageKeys().flatMap((key) => localStorage.getItem(key).split("")));
  expect(seen.size, "code units in the stored records").to.be.above(65_530);
}

export async function check() {
  const { api } = await open(NAMESPACE);
  for (const key of KEYS)
    expect(await api.getWithMetadata(key)).to.deep.include({ value: key, metadata: { key } });
  expect(digest(new Uint8Array(await api.get("units", "arrayBuffer")))).to.equal(digest(everyUnit));
  expect(digest(new Uint8Array(await api.get("units, shifted", "arrayBuffer")))).to.equal(digest(shifted));
  expect((await api.get("words")) === random(1).hex(10).repeat(20_000)).to.equal(true);
  expect(await names(api)).to.have.length(KEYS.length + 4);
}

export async function checkExpired() {
  const later = Date.now() + 600_000;
  Date.now = () => later;
  const { api } = await open(NAMESPACE);
  expect([await names(api, { prefix: "zz" }), localStorage.length]).to.eql([[], KEYS.length + 3]);
}
