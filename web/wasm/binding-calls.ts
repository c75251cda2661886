// A typed call for each export of jsbridge/binding.go.
import type { Core } from "./core.js";
import { PACKED } from "./layout.js";
import type { Body, Bookmark, Bytes, Get, List, Many, Page, Put, Value } from "./types.js";

interface Exports {
  get(type: number): number;
  next(): number;
  nextFrom(): number;
  getMany(count: number, type: number): number;
  put(checked: boolean): number;
  checkPut(): number;
  checkValueSize(bytes: number): number;
  extend(): number;
  commit(): number;
  remove(): number;
  list(): number;
  noteAdded(): void;
  checkNotInFiles(): number;
}

/** Returns DONE or MISSING. The functions that follow say what it found, until the next call. */
export function get(core: Core, key: string, { type, cacheTtl }: Get): number {
  core.setKey(key);
  core.setNumber(core.at.cacheTtl, cacheTtl);
  return core.leave(core.enter<Exports>().get(type));
}

/** JSON, or "" for none. */
export const foundMetadata = (core: Core): string => core.text(core.at.metadata);

/** The value, if it was asked for as text and is stored as it is. */
export function foundText(core: Core): string | undefined {
  const from = core.word(core.at.textAt);
  return from > 0 ? core.item(core.at.record).slice(from) : undefined;
}

/** A view of the latest block. A long stream's first is empty. */
export const block = (core: Core): Bytes => core.bytes(core.at.bytes);

/** A copy of the latest block. This is quicker than the buffer of a copied view. */
export function blockBuffer(core: Core): ArrayBuffer {
  const address = core.word(core.at.bytes);
  return core.memory.buffer.slice(address, address + core.word(core.at.bytes + 1));
}

/** How many bytes of the value come after the latest block. */
export const left = (core: Core): number => core.word(core.at.left);

export function nextBlock(core: Core): Bytes {
  core.leave(core.enter<Exports>().next());
  return block(core);
}

export function bookmark(core: Core): Bookmark {
  const { record, position, positionWords } = core.at;
  return [
    core.item(record),
    core.word(record + 2),
    core.memory.words.slice(position, position + positionWords),
  ];
}

export function blockAt(core: Core, key: string, [record, view, position]: Bookmark): Bytes {
  core.setKey(key);
  core.setItem(core.at.record, record, view);
  core.memory.words.set(position, core.at.position);
  core.leave(core.enter<Exports>().nextFrom());
  return block(core);
}

export function setBulkKeys(core: Core, keys: string[], { cacheTtl }: Get): void {
  for (let i = 0; i < keys.length && i < core.at.textSlots; i++) core.setText(i, keys[i]);
  core.setNumber(core.at.cacheTtl, cacheTtl);
}

export function getMany(core: Core, keys: string[], get: Get): Many {
  const { at, context } = core;
  context.keys = keys;
  setBulkKeys(core, keys, get);
  core.leave(core.enter<Exports>().getMany(keys.length, get.type));
  const emitted = core.takeValues();
  const values = keys.map((_, i) => {
    const place = at.places + i * at.placeWords;
    if (core.word(place) < 0) return null;
    return core.word(place) > 0 ? core.item(place).slice(core.word(place + 1)) : (emitted[i] ?? "");
  });
  return { values, metadata: () => JSON.parse(core.text(at.bytes)) };
}

/** `checked` says that it has passed `checkPut`. */
export function put(core: Core, put: Put, value: Value, checked: boolean): void {
  core.setPut(put);
  core.setValue(value);
  core.leave(core.enter<Exports>().put(checked));
}

export function checkPut(core: Core, put: Put): undefined {
  core.setPut(put);
  core.leave(core.enter<Exports>().checkPut());
}

export function checkValueSize(core: Core, bytes: number): void {
  core.leave(core.enter<Exports>().checkValueSize(bytes));
}

function setBody(core: Core, [blocks, valueBytes, sum]: Body): void {
  core.setItem(core.at.record, blocks || null, PACKED);
  core.memory.words[core.at.bodyBytes] = valueBytes;
  core.memory.words[core.at.bodySum] = sum;
}

export function extend(core: Core, body: Body, piece: Uint8Array): Body {
  setBody(core, body);
  core.holdValue(piece);
  core.leave(core.enter<Exports>().extend());
  return [core.item(core.at.record), core.word(core.at.bodyBytes), core.word(core.at.bodySum)];
}

export function commit(core: Core, put: Put, body: Body): void {
  core.setPut(put);
  setBody(core, body);
  core.leave(core.enter<Exports>().commit());
}

export function remove(core: Core, key: string): void {
  core.setKey(key);
  core.leave(core.enter<Exports>().remove());
}

export function setList(core: Core, { prefix, cursor, limit }: List): void {
  core.setText(0, prefix);
  core.setText(1, cursor);
  core.setNumber(core.at.limit, limit);
}

/** The reply to `list`. */
export const page = (core: Core): Page => ({
  keys: JSON.parse(core.text(core.at.bytes)),
  cursor: core.text(core.at.cursor),
});

export function list(core: Core, options: List): Page {
  setList(core, options);
  core.leave(core.enter<Exports>().list());
  return page(core);
}

export const checkNotInFiles = (core: Core) => core.leave(core.enter<Exports>().checkNotInFiles());

export function noteAdded(core: Core, name: string): void {
  core.setText(0, name);
  core.leave(core.enter<Exports>().noteAdded());
}
