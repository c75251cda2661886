import { kvFeature } from "./feature.js";
import { createHandle } from "./handle.js";
import { Session } from "./session.js";
import type { Implementation, KVHandle, LocalStorageKVOptions } from "./types.js";

/** A KV namespace in a Storage, by default `window.localStorage`. Pass it to `openFeature`. */
export class LocalStorageKV implements Implementation<KVHandle> {
  readonly feature = kvFeature;

  constructor(
    private readonly namespace: string,
    private readonly storage?: Storage,
    private readonly options?: LocalStorageKVOptions,
  ) {}

  async open(): Promise<KVHandle> {
    return createHandle(await Session.open(this.namespace, this.storage, this.options));
  }
}
