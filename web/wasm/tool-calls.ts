// A typed call for each export of jsbridge/tools.go.
import type { KVBulkEntry, KVImportResult, KVUsage } from "../types.js";
import { concat } from "./concat.js";
import type { Core } from "./core.js";
import { MISSING } from "./layout.js";
import type { Bytes, Put, Value } from "./types.js";

interface Exports {
  checkImportSize(pairs: number, bytes: number): number;
  decodeFile(): number;
  decodeBase64(): number;
  checkEntry(): number;
  beginImport(overwrite: boolean): void;
  importEntry(): number;
  endImport(): void;
  exportAll(): number;
  exportKey(): number;
  clear(): number;
  usage(): number;
  storagePrefix(): number;
  keyOfName(): number;
}

/** An entry of an import, with its value decoded. */
export interface Entry extends Put {
  value: Value;
}

export function checkImportSize(core: Core, pairs: number, bytes: number): void {
  core.leave(core.enter<Exports>().checkImportSize(pairs, bytes));
}

export function decodeFile(core: Core, file: Uint8Array): string {
  core.holdValue(file);
  core.leave(core.enter<Exports>().decodeFile());
  return core.takeValues()[0] ?? "";
}

export function decodeBase64(core: Core, text: string): Bytes {
  core.holdValue(text);
  core.context.chunks = [];
  core.leave(core.enter<Exports>().decodeBase64());
  return concat(core.context.chunks);
}

/** Returns the bytes in its value. */
export function checkEntry(core: Core, entry: Entry): number {
  core.setPut(entry);
  core.setValue(entry.value);
  core.leave(core.enter<Exports>().checkEntry());
  return core.count(0);
}

/** Writes all or none. */
export function importEntries(core: Core, entries: Entry[], overwrite: boolean): KVImportResult {
  core.leave(core.enter<Exports>().beginImport(overwrite));
  for (const entry of entries) {
    core.setPut(entry);
    core.setValue(entry.value);
    core.leave(core.enter<Exports>().importEntry());
  }
  core.leave(core.enter<Exports>().endImport());
  return importResult(core);
}

export const importResult = (core: Core): KVImportResult => ({
  written: core.count(0),
  skipped: core.count(1),
  expired: core.count(2),
});

/** The entries of the latest reply. */
export function exported(core: Core, values = core.takeValues()): KVBulkEntry[] {
  type Outline = Omit<KVBulkEntry, "key" | "value"> & { name: string; text?: [ref: number, from: number] };
  const outlines: Outline[] = JSON.parse(core.text(core.at.bytes));
  return outlines.map(({ name, text, ...rest }, i) => ({
    key: name,
    value: text ? (core.context.held[text[0]] as string).slice(text[1]) : (values[i] ?? ""),
    ...rest,
  }));
}

export function exportAll(core: Core, prefix: string): KVBulkEntry[] {
  core.setText(0, prefix);
  core.leave(core.enter<Exports>().exportAll());
  return exported(core);
}

/** Gives one entry, or none. */
export function exportKey(core: Core, key: string): KVBulkEntry[] {
  core.setKey(key);
  core.leave(core.enter<Exports>().exportKey());
  return exported(core);
}

export function clear(core: Core, prefix: string): void {
  core.setText(0, prefix);
  core.leave(core.enter<Exports>().clear());
}

export function usage(core: Core): Required<KVUsage> {
  core.leave(core.enter<Exports>().usage());
  return usageResult(core);
}

export const usageResult = (core: Core): Required<KVUsage> => ({
  keys: core.count(0),
  valueBytes: core.count(1),
  storedBytes: core.count(2),
  fileBytes: core.count(3),
});

export function storagePrefix(core: Core, prefix: string): string {
  core.setText(0, prefix);
  core.leave(core.enter<Exports>().storagePrefix());
  return core.text(core.at.bytes);
}

/** A name is the part of a storage key after the namespace's prefix. */
export function keyOfName(core: Core, name: string): string | undefined {
  core.setText(0, name);
  return core.leave(core.enter<Exports>().keyOfName()) === MISSING ? undefined : core.text(core.at.bytes);
}
