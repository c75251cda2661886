// Each fixture in testdata/ was written by the release that brought its format. It must never change, and must always open.
import { expect } from "chai";
import { openFeature } from "kvwasm";
import { CapacitorKV } from "kvwasm/native";
import { digest, utf8 } from "../support/data.js";
import { open, rejection, snapshot, withClock } from "../support/store.js";
import format1 from "../testdata/format-1.json";
import format2 from "../testdata/format-2.json";
import { capture, eachFileFault, failure, rewind, withNoFiles } from "./support.js";

/** Four hex digits to a code unit. */
const unhex = (hex) => hex.replace(/..../g, (unit) => String.fromCharCode(Number.parseInt(unit, 16)));
const itemsOf = (items) => items.map(([key, hex]) => [key, unhex(hex)]);

async function expectWhole(kv, { entries, hidden = [] }) {
  for (const [name, text] of hidden)
    expect(await kv.api[Symbol.for("kvwasm.hidden")].get(name)).to.equal(text);
  expect((await kv.export()).map((entry) => ({ ...entry, value: digest(utf8(entry.value)) }))).to.eql(
    entries,
  );
  await kv.dispose();
}

async function openBackup({ namespace }, onError) {
  const errors = [];
  const kv = await openFeature(
    new CapacitorKV(namespace, { onError: onError ?? ((error) => errors.push(error)) }),
  );
  return { ...kv, dispose: () => kv.dispose().then(() => expect(errors).to.eql([])) };
}

const fromGzip = async (name) =>
  new Response(
    (await fetch(`/tests/testdata/${name}.json.gz`)).body.pipeThrough(new DecompressionStream("gzip")),
  ).json();

const withAndWithoutStorage = (fixture) =>
  [itemsOf(fixture.storage), []].map((storage) => ({ storage, files: fixture.files }));

const opensWhole = (given) => () =>
  withClock(async () => {
    const fixture = typeof given === "string" ? await fromGzip(given) : given;
    for (const start of withAndWithoutStorage(fixture).slice(0, fixture.files.length > 0 ? 2 : 1)) {
      const wanted = {
        ...fixture,
        entries: (start.storage.length === 0 && fixture.entriesAfterAWipe) || fixture.entries,
      };
      await rewind(start);
      await expectWhole(await openBackup(fixture), wanted);
      localStorage.clear();
      await expectWhole(await openBackup(fixture), wanted);
    }
  });

export default withNoFiles({
  "records of format 1 open": () =>
    withClock(async () => {
      await rewind({ storage: itemsOf(format1.storage), files: [] });
      await expectWhole(await open(format1.namespace), format1);
    }),

  "format 1 opens, with its storage and without": opensWhole(format1),
  "format 2 opens, with its storage and without": opensWhole(format2),
  "so do its shards, large values and cookies": opensWhole("backup-2"),
  "so does a storage that is ahead of its backup": opensWhole("unflushed-2"),
  "so does one that is behind": opensWhole("stale-2"),
  "so does a namespace of LocalStorageKV": opensWhole("local-2"),
  "format 3 opens, with its log and without": opensWhole("format-3"),

  "a marker of format 1 is understood": () =>
    withClock(async () => {
      await rewind(withAndWithoutStorage(format1)[0]);
      await (await open(format1.namespace)).clear();
      await expectWhole(await openBackup(format1), { entries: [] });
      localStorage.clear();
      await expectWhole(await openBackup(format1), { entries: [] });
    }),

  "a migration that is cut short at any file call loses nothing": () =>
    withClock(async () => {
      for (const start of withAndWithoutStorage(format1)) {
        await eachFileFault(
          start,
          async (breakFiles) => {
            const mend = breakFiles();
            await failure((await openBackup(format1, () => {})).dispose());
            mend();
            const stopped = await capture();
            await expectWhole(await openBackup(format1, () => {}), format1);
            await rewind({ storage: [], files: stopped.files });
            await expectWhole(await openBackup(format1, () => {}), format1);
          },
          [true],
        );
      }
    }),

  async "a record of a newer format is refused and left alone"() {
    await rewind({ storage: itemsOf(format1.newer), files: [] });
    const before = snapshot();
    const { api } = await open();
    for (const call of [api.get, api.put, api.delete])
      await rejection(call("k", undefined), /"k" was stored in a newer format/);
    expect([(await api.list()).keys, snapshot()]).to.eql([[{ name: "k" }], before]);
  },
});
