// kv.import: checks every entry, then writes all or none.
import { fieldsOf, kindOf, tagOf } from "../binding/coerce.js";
import type { Session } from "../session.js";
import type { KVImportOptions, KVImportResult } from "../types.js";
import type { Core } from "../wasm/core.js";
import { nextTask } from "../wasm/next-task.js";
import { idle, run } from "../wasm/runtime.js";
import * as calls from "../wasm/tool-calls.js";
import { inEntry, type Pair, parseBulkFile, toEntries, toPair } from "./bulk-format.js";

/** How much to check between reports of progress: a few milliseconds' worth. */
const STEP_PAIRS = 1000;
const STEP_UNITS = 1 << 20;

export async function importPairs(
  session: Session,
  source: unknown,
  options: unknown,
): Promise<KVImportResult> {
  session.checkOpen();
  const { overwrite = true, onProgress } = fieldsOf(options, ["overwrite", "onProgress"]) as KVImportOptions;
  if (typeof overwrite !== "boolean")
    throw new TypeError(`overwrite is ${kindOf(overwrite)}; it must be a boolean`);
  const given = toEntries(
    /^(Blob|File)$/.test(tagOf(source)) ? await parseFile(session, source as Blob) : source,
  );
  // Refused by count before any is looked at, if that can be done without giving up its place among other calls.
  if (idle()) run(session, (core) => calls.checkImportSize(core, given.length, 0));
  const pairs = Array.from(given, (entry, index) => inEntry(index, entry?.key, () => toPair(entry)));
  // Each unit is at least a byte. Checking shows how many more there are.
  let size = pairs.reduce(
    (sum, { key, value, metadata = "" }) => sum + key.length + value.length + metadata.length,
    0,
  );

  const entries: calls.Entry[] = [];
  function checkStep(core: Core): void {
    if (entries.length === 0) calls.checkImportSize(core, pairs.length, size);
    const end = Math.min(pairs.length, entries.length + STEP_PAIRS);
    for (let units = 0; entries.length < end && units < STEP_UNITS;) {
      const pair = pairs[entries.length];
      const [entry, bytes] = inEntry(entries.length, pair.key, () => check(core, pair));
      entries.push(entry);
      units += pair.value.length;
      size += Math.max(0, bytes - pair.value.length);
    }
    calls.checkImportSize(core, pairs.length, size);
  }

  while (onProgress && entries.length < pairs.length) {
    await run(session, checkStep);
    onProgress({ done: entries.length, total: pairs.length });
    await nextTask();
  }
  session.checkOpen();
  return session.store.import({ pairs, checked: entries, checkMore: checkStep }, overwrite);
}

async function parseFile(session: Session, file: Blob): Promise<unknown> {
  await run(session, (core) => calls.checkImportSize(core, 0, file.size));
  const bytes = new Uint8Array(await file.arrayBuffer());
  return parseBulkFile(await run(session, (core) => calls.decodeFile(core, bytes)));
}

function check(core: Core, pair: Pair): [calls.Entry, bytes: number] {
  const entry = pair.base64 ? { ...pair, value: calls.decodeBase64(core, pair.value) } : pair;
  return [entry, calls.checkEntry(core, entry)];
}
