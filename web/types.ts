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

export type KVValue = string | ArrayBuffer | ArrayBufferView | ReadableStream;

type As<Type> = Type | { type: Type; cacheTtl?: number };
type AsText = As<"text"> | { type?: undefined; cacheTtl?: number };

/** The Workers KV binding: assignable to and from its namesake in `@cloudflare/workers-types`. */
export interface KVNamespace<Key extends string = string> {
  get(key: Key, options?: AsText): Promise<string | null>;
  get<Value = unknown>(key: Key, options: As<"json">): Promise<Value | null>;
  get(key: Key, options: As<"arrayBuffer">): Promise<ArrayBuffer | null>;
  get(key: Key, options: As<"stream">): Promise<ReadableStream | null>;
  get(keys: Key[], options?: AsText): Promise<Map<string, string | null>>;
  get<Value = unknown>(keys: Key[], options: As<"json">): Promise<Map<string, Value | null>>;

  getWithMetadata<Metadata = unknown>(
    key: Key,
    options?: AsText,
  ): Promise<KVValueWithMetadata<string, Metadata>>;
  getWithMetadata<Value = unknown, Metadata = unknown>(
    key: Key,
    options: As<"json">,
  ): Promise<KVValueWithMetadata<Value, Metadata>>;
  getWithMetadata<Metadata = unknown>(
    key: Key,
    options: As<"arrayBuffer">,
  ): Promise<KVValueWithMetadata<ArrayBuffer, Metadata>>;
  getWithMetadata<Metadata = unknown>(
    key: Key,
    options: As<"stream">,
  ): Promise<KVValueWithMetadata<ReadableStream, Metadata>>;
  getWithMetadata<Metadata = unknown>(
    keys: Key[],
    options?: AsText,
  ): Promise<Map<string, KVValueWithMetadata<string, Metadata>>>;
  getWithMetadata<Value = unknown, Metadata = unknown>(
    keys: Key[],
    options: As<"json">,
  ): Promise<Map<string, KVValueWithMetadata<Value, Metadata>>>;

  put(key: Key, value: KVValue, options?: KVPutOptions): Promise<void>;
  delete(key: Key): Promise<void>;
  list<Metadata = unknown>(options?: KVListOptions): Promise<KVListResult<Metadata, Key>>;
}
