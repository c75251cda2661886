// A typed call for each export of jsbridge/engine.go and page.go. Most are given the number
// of a call, and Go ends that later with the import "settle".
import { setBulkKeys, setList } from "./binding-calls.js";
import type { Core } from "./core.js";
import { addEngineImports } from "./engine-imports.js";
import type { Bytes, Get, List, Many, Put, Value } from "./types.js";

interface Exports {
  startEngine(rawBytes: number): void;
  answer(request: number, failure: number): void;
  hear(): void;
  setHidden(hidden: boolean): void;
  setUnloading(unloading: boolean): void;
  hintArrived(): void;

  engineOpen(call: number): void;
  engineFlush(call: number): void;
  engineClose(call: number): void;
  engineGet(call: number, hidden: boolean, type: number): void;
  enginePull(call: number, of: number): void;
  engineRelease(of: number): void;
  engineGetMany(call: number, hidden: boolean, count: number, type: number): void;
  enginePut(call: number, hidden: boolean, upload: number): void;
  engineUpload(upload: number): void;
  engineAdd(call: number, upload: number): void;
  engineRemove(call: number, hidden: boolean): void;
  engineList(call: number, hidden: boolean): void;
  engineExport(call: number, all: boolean): void;
  engineImport(call: number, count: number, overwrite: boolean): void;
  engineClear(call: number): void;
  engineUsage(call: number): void;
}

/** Files of `rawBytes` or more come as bytes, and others in base64. */
export function startEngine(core: Core, rawBytes: number) {
  addEngineImports(core);
  core.leave(core.enter<Exports>().startEngine(rawBytes));
  const names = core.text(core.at.bytes);
  const space = names.indexOf(" ");
  return { folder: names.slice(0, space), hintPrefix: names.slice(space + 1), partBytes: core.count(0) };
}

/** A file's bytes or base64, a folder's names, or nothing. */
export type Answer = Value | string[] | undefined;

export function answer(core: Core, request: number, given: Answer = ""): void {
  core.holdValue(Array.isArray(given) ? [...given, ""].join("\0") : given);
  core.leave(core.enter<Exports>().answer(request, 0));
}

export function refuse(core: Core, request: number, error: unknown, missing: boolean): void {
  core.holdValue(`${(error as Error)?.message ?? error}`);
  core.leave(core.enter<Exports>().answer(request, core.context.failure(error, missing)));
}

export function hear(core: Core, message: Bytes): void {
  core.holdValue(message);
  core.leave(core.enter<Exports>().hear());
}

export const setHidden = (core: Core, hidden: boolean) => core.leave(core.enter<Exports>().setHidden(hidden));
export const setUnloading = (core: Core, unloading: boolean) =>
  core.leave(core.enter<Exports>().setUnloading(unloading));
export const hintArrived = (core: Core) => core.leave(core.enter<Exports>().hintArrived());

export const open = (core: Core, call: number) => core.leave(core.enter<Exports>().engineOpen(call));
export const flush = (core: Core, call: number) => core.leave(core.enter<Exports>().engineFlush(call));
export const close = (core: Core, call: number) => core.leave(core.enter<Exports>().engineClose(call));
export const usage = (core: Core, call: number) => core.leave(core.enter<Exports>().engineUsage(call));

export function get(core: Core, call: number, hidden: boolean, key: string, { type, cacheTtl }: Get): void {
  core.setKey(key);
  core.setNumber(core.at.cacheTtl, cacheTtl);
  core.leave(core.enter<Exports>().engineGet(call, hidden, type));
}

/** `of` is the call that found the stream. */
export const pull = (core: Core, call: number, of: number) =>
  core.leave(core.enter<Exports>().enginePull(call, of));

/** Ends a stream, or gives up an upload. */
export const release = (core: Core, of: number) => core.leave(core.enter<Exports>().engineRelease(of));

export function getMany(core: Core, call: number, hidden: boolean, keys: string[], get: Get): void {
  setBulkKeys(core, keys, get);
  core.leave(core.enter<Exports>().engineGetMany(call, hidden, keys.length, get.type));
}

/** The reply to `getMany`. */
export function many(core: Core, texts: string[] = []): Many {
  const entries: { missing?: true; metadata?: unknown }[] = JSON.parse(core.text(core.at.bytes));
  return {
    values: entries.map(({ missing }, i) => (missing ? null : (texts[i] ?? ""))),
    metadata: () => entries.map(({ metadata = null }) => metadata),
  };
}

/** Unless `upload` is 0, this ends that upload. */
export function put(core: Core, call: number, hidden: boolean, put: Put, value: Value, upload: number): void {
  core.setPut(put);
  core.setValue(value);
  core.leave(core.enter<Exports>().enginePut(call, hidden, upload));
}

export const upload = (core: Core, id: number) => core.leave(core.enter<Exports>().engineUpload(id));

export function add(core: Core, call: number, upload: number, piece: Value): void {
  core.setValue(piece);
  core.leave(core.enter<Exports>().engineAdd(call, upload));
}

export function remove(core: Core, call: number, hidden: boolean, key: string): void {
  core.setKey(key);
  core.leave(core.enter<Exports>().engineRemove(call, hidden));
}

export function list(core: Core, call: number, hidden: boolean, options: List): void {
  setList(core, options);
  core.leave(core.enter<Exports>().engineList(call, hidden));
}

/** Exports the key `text`, or with `all` the keys that start with it. */
export function exportEntries(core: Core, call: number, text: string, all: boolean): void {
  core.setKey(text);
  core.leave(core.enter<Exports>().engineExport(call, all));
}

export const importEntries = (core: Core, call: number, count: number, overwrite: boolean) =>
  core.leave(core.enter<Exports>().engineImport(call, count, overwrite));

export function clear(core: Core, call: number, prefix: string): void {
  core.setText(0, prefix);
  core.leave(core.enter<Exports>().engineClear(call));
}
