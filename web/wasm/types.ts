// What the typed calls take and give.

/** What a job runs against: one opening of a namespace. */
export interface Target {
  /** Unique in the page. Go keeps what it knows of the target under this. */
  readonly id: number;
  readonly namespace: string;
  readonly storage: Storage;
  /** It is the namespace's hidden entries, and not its keys. */
  readonly hidden: boolean;
  /** Nobody is told of what it writes. */
  readonly quiet?: boolean;
  /** What its storage keys start with. Go supplies this before the first job. */
  prefix: string;
}

/** In the order of kvcore.Type. */
export const TYPES = ["text", "json", "arrayBuffer", "stream"] as const;

export interface Get {
  /** An index into TYPES. */
  type: number;
  cacheTtl?: number;
}

/** A put's key and options, after JavaScript's coercions. */
export interface Put {
  key: string;
  expiration?: number;
  expirationTtl?: number;
  /** JSON. */
  metadata?: string;
}

export interface List {
  prefix: string;
  cursor: string;
  limit?: number;
}

/** The cursor is "" on the last page. */
export interface Page {
  keys: { name: string }[];
  cursor: string;
}

/** What a bulk read found: each key's text, or null. `metadata` must be called before the next call. */
export interface Many {
  values: (string | null)[];
  metadata(): unknown[];
}

export type Value = string | Uint8Array;
export type Bytes = Uint8Array<ArrayBuffer>;

/** The part of a stream that has been packed so far. */
export type Body = readonly [blocks: string, valueBytes: number, sum: number];
export const EMPTY_BODY: Body = ["", 0, 0];

/** Where a read has got to in a record. Only Go looks inside. */
export type Bookmark = readonly [record: string, view: number, position: Int32Array];

export type Change = [storageKey: string, deleted: boolean];

/** An error of the core's. */
export interface CoreError extends Error {
  code?: string;
  /** The key of a damaged record. */
  key?: string;
}
