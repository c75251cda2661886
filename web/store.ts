// What the binding and the tools need of a store. LocalStorageKV's answers at once, and CapacitorKV's may wait.
import type { KVBulkEntry, KVImportResult, KVUsage } from "./types.js";
import type { Core } from "./wasm/core.js";
import type { Entry } from "./wasm/tool-calls.js";
import type { Bytes, Change, Get, List, Many, Page, Put, Value } from "./wasm/types.js";

type Answer<Result> = Result | Promise<Result>;

export interface Store {
  /** Gives what `get` or `getWithMetadata` resolves to. */
  get(key: string, get: Get, withMetadata: boolean): unknown;
  /** Gives what `use` makes of the values. */
  getMany<Result>(keys: string[], get: Get, use: (found: Many) => Result): Answer<Result>;
  /** It takes the bytes as they are at the call. */
  put(put: Put, value: Value): Answer<void>;
  /** Checks a put whose value is a stream. */
  sink(put: Put): Answer<Sink>;
  remove(key: string): Answer<void>;
  list(list: List): Answer<Page>;

  exportAll(prefix: string): Answer<KVBulkEntry[]>;
  /** Gives one entry, or none. */
  exportKey(key: string): Answer<KVBulkEntry[]>;
  import(entries: Unchecked, overwrite: boolean): Answer<KVImportResult>;
  clear(prefix: string): Answer<void>;
  usage(): Answer<KVUsage>;
  /** `wiped` hears that another tab has cleared the storage, if that loses data. Returns a function that stops both. */
  onChanges(changed: (changes: Change[]) => void, wiped: () => void): () => void;
}

/** Takes a stream. It ends in `commit` or in `abort`. */
export interface Sink {
  readonly pieceBytes: number;
  /** Takes a full piece, which it may keep only until it resolves. */
  add(piece: Bytes): Answer<void>;
  commit(lastPiece: Bytes): Answer<void>;
  abort?(): void;
}

/** The entries of an import, which are checked a few milliseconds' worth at a time. */
export interface Unchecked {
  readonly pairs: readonly Put[];
  readonly checked: Entry[];
  checkMore(core: Core): void;
}
