// The public types of the root module.

/** What `list` says of one key. */
export interface KVListKey<Metadata = unknown, Key extends string = string> {
  name: Key;
  /** Seconds since the epoch. */
  expiration?: number;
  metadata?: Metadata;
}

export type KVListResult<Metadata = unknown, Key extends string = string> = {
  keys: KVListKey<Metadata, Key>[];
  cacheStatus: string | null;
} & ({ list_complete: false; cursor: string } | { list_complete: true });

export interface KVListOptions {
  limit?: number;
  prefix?: string | null;
  cursor?: string | null;
}

export interface KVPutOptions {
  /** Seconds since the epoch. */
  expiration?: number;
  /** Seconds from now. It decides when both are given. */
  expirationTtl?: number;
  metadata?: unknown;
}

export interface KVValueWithMetadata<Value, Metadata> {
  value: Value | null;
  metadata: Metadata | null;
  cacheStatus: string | null;
}

// The DOM and Cloudflare declare ReadableStream differently. So that either fits, put asks
// only for the outline of one, and in get it is a type parameter.
export type KVValue =
  string | ArrayBuffer | ArrayBufferView | { readonly locked: boolean; getReader(): unknown };

type As<Type> = Type | { type: Type; cacheTtl?: number };
type AsText = As<"text"> | { type?: undefined; cacheTtl?: number };

/** The Workers KV binding: assignable to and from its namesake in `@cloudflare/workers-types`. */
export interface KVNamespace<Key extends string = string> {
  get(key: Key, options?: AsText): Promise<string | null>;
  get<Value = unknown>(key: Key, options?: As<"json">): Promise<Value | null>;
  get(key: Key, options?: As<"arrayBuffer">): Promise<ArrayBuffer | null>;
  get<Stream = ReadableStream>(key: Key, options?: As<"stream">): Promise<Stream | null>;
  get(keys: Key[], options?: AsText): Promise<Map<string, string | null>>;
  get<Value = unknown>(keys: Key[], options?: As<"json">): Promise<Map<string, Value | null>>;

  getWithMetadata<Metadata = unknown>(
    key: Key,
    options?: AsText,
  ): Promise<KVValueWithMetadata<string, Metadata>>;
  getWithMetadata<Value = unknown, Metadata = unknown>(
    key: Key,
    options?: As<"json">,
  ): Promise<KVValueWithMetadata<Value, Metadata>>;
  getWithMetadata<Metadata = unknown>(
    key: Key,
    options?: As<"arrayBuffer">,
  ): Promise<KVValueWithMetadata<ArrayBuffer, Metadata>>;
  getWithMetadata<Metadata = unknown, Stream = ReadableStream>(
    key: Key,
    options?: As<"stream">,
  ): Promise<KVValueWithMetadata<Stream, Metadata>>;
  // A missing key is null. That is a type parameter, because version 4 of Cloudflare's types leaves it out.
  getWithMetadata<Metadata = unknown, Missing = null>(
    keys: Key[],
    options?: AsText,
  ): Promise<Map<string, KVValueWithMetadata<string, Metadata> | Missing>>;
  getWithMetadata<Value = unknown, Metadata = unknown, Missing = null>(
    keys: Key[],
    options?: As<"json">,
  ): Promise<Map<string, KVValueWithMetadata<Value, Metadata> | Missing>>;

  put(key: Key, value: KVValue, options?: KVPutOptions): Promise<void>;
  delete(key: Key): Promise<void>;
  list<Metadata = unknown>(options?: KVListOptions): Promise<KVListResult<Metadata, Key>>;
}

/** A profile: an id, and the names of the cases that its contract checks. */
export interface Feature {
  readonly id: string;
  readonly cases: readonly string[];
}

export interface Handle {
  api: KVNamespace;
  /** Makes later calls reject. It deletes nothing, and can be repeated. */
  dispose(): Promise<void> | void;
}

export interface Implementation<Opened extends Handle = Handle> {
  readonly feature: Feature;
  open(): Promise<Opened> | Opened;
}

export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

export interface LocalStorageKVOptions {
  /** Where the core comes from. The default is the kv.wasm beside this module. */
  wasm?: WasmSource;
  /** Whether an unknown field in the options of get, put or list rejects, which is the default. */
  unknownOptions?: "reject" | "ignore";
}

/** A pair in the format of `wrangler kv bulk put`. */
export interface KVBulkEntry {
  key: string;
  value: string;
  expiration?: number;
  expiration_ttl?: number;
  metadata?: unknown;
  base64?: boolean;
}

export interface KVImportOptions {
  /** With `false`, keys that exist are kept. */
  overwrite?: boolean;
  /** Hears how many entries have been checked and encoded. Writing them follows in one step. */
  onProgress?(progress: { done: number; total: number }): void;
}

export interface KVImportResult {
  written: number;
  skipped: number;
  expired: number;
}

export interface KVUsage {
  keys: number;
  valueBytes: number;
  /** Two bytes for each UTF-16 code unit that the namespace has in `localStorage`. */
  storedBytes: number;
  /** The part of `valueBytes` that is in large values, which have files of their own. Only `CapacitorKV` gives it. */
  fileBytes?: number;
}

/** `clear` means that another tab called `localStorage.clear()`. */
export type KVChange = { type: "put" | "delete"; key: string } | { type: "clear"; key?: undefined };

export interface KVPrefixOptions {
  prefix?: string;
}

/** An open namespace: the binding for a Worker, and tools for the app. */
export interface KVHandle extends Handle {
  /** Writes every entry or none. */
  import(source: readonly KVBulkEntry[] | Blob, options?: KVImportOptions): Promise<KVImportResult>;
  export(options?: KVPrefixOptions): Promise<KVBulkEntry[]>;
  /** What `export` gives, an entry at a time. It is not a snapshot. */
  entries(options?: KVPrefixOptions): AsyncIterableIterator<KVBulkEntry>;
  clear(options?: KVPrefixOptions): Promise<void>;
  usage(): Promise<KVUsage>;
  /** Reports changes from this page and other tabs. Returns a function that stops it. */
  watch(listener: (change: KVChange) => void, options?: KVPrefixOptions): () => void;
  dispose(): Promise<void>;
}
