// testdata/format-1.json was written by the first release. It must never change, and must always open.
import { expect } from "chai";
import { openFeature } from "kvwasm";
import { CapacitorKV } from "kvwasm/native";
import { digest, utf8 } from "../support/data.js";
import { copyFiles, removeCopies, writeFile } from "../support/files.js";
import { open, rejection, snapshot, withClock } from "../support/store.js";
import frozen from "./testdata/format-1.json";

/** Four hex digits to a code unit. */
const unhex = (hex) => hex.replace(/..../g, (unit) => String.fromCharCode(Number.parseInt(unit, 16)));

function load(items) {
  for (const [key, hex] of items) localStorage.setItem(key, unhex(hex));
}

async function expectWhole(kv) {
  const entries = (await kv.export()).map((entry) => ({ ...entry, value: digest(utf8(entry.value)) }));
  expect(entries).to.eql(frozen.entries);
  await kv.dispose();
}

async function openCopy() {
  await removeCopies();
  for (const [path, base64] of frozen.files) await writeFile(path, base64);
  return openFeature(new CapacitorKV(frozen.namespace, { onError: expect.fail }));
}

export default {
  "records of format 1 open"() {
    load(frozen.storage);
    return withClock(async () => expectWhole(await open(frozen.namespace)));
  },

  "a copy of format 1 restores": () => withClock(async () => expectWhole(await openCopy())),

  "a marker of format 1 is understood"() {
    load(frozen.storage);
    return withClock(async () => {
      await (await open(frozen.namespace)).clear();
      const kv = await openCopy();
      expect([await kv.export(), (await copyFiles()).length]).to.eql([[], 1]);
      await kv.dispose();
    });
  },

  async "a record of a newer format is refused and left alone"() {
    load(frozen.newer);
    const before = snapshot();
    const { api } = await open();
    for (const call of [api.get, api.put, api.delete])
      await rejection(call("k", undefined), /"k" was stored in a newer format/);
    expect([(await api.list()).keys, snapshot()]).to.eql([[{ name: "k" }], before]);
  },
};
