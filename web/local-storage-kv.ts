import { kvFeature } from "./feature.js";
import { openHandle } from "./handle.js";
import { localStore } from "./local-store.js";
import { prepare, Session } from "./session.js";
import type { Implementation, KVHandle, LocalStorageKVOptions } from "./types.js";
import { checkNotInFiles } from "./wasm/binding-calls.js";
import { run } from "./wasm/runtime.js";

/** A KV namespace in a Storage, by default `window.localStorage`. Pass it to `openFeature`. */
export class LocalStorageKV implements Implementation<KVHandle> {
  readonly feature = kvFeature;

  constructor(
    private readonly namespace: string,
    private readonly storage?: Storage,
    private readonly options?: LocalStorageKVOptions,
  ) {}

  async open(): Promise<KVHandle> {
    const session = new Session(await prepare(this.namespace, this.storage, this.options), localStore);
    const handle = await openHandle(session);
    try {
      await run(session, checkNotInFiles);
    } catch (error) {
      await handle.dispose();
      throw error;
    }
    return handle;
  }
}
