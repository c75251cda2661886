import { fieldsOf } from "../../web/binding/coerce.js";
import { kvFeature } from "../../web/feature.js";
import { openHandle } from "../../web/handle.js";
import { prepare, Session } from "../../web/session.js";
import type { Implementation, KVHandle, LocalStorageKVOptions } from "../../web/types.js";
import { flush } from "../../web/wasm/engine-calls.js";
import { deviceFor } from "./device.js";
import { loadPlugin } from "./folder.js";
import { engineStore } from "./store.js";

export interface CapacitorKVOptions extends LocalStorageKVOptions {
  /** Hears of background work that failed, of damage, and of lost data. Each error has a `code`. The default logs it. */
  onError?(error: Error): void;
}

export interface CapacitorKVHandle extends KVHandle {
  /** Resolves once the files have every change so far. */
  flush(): Promise<void>;
}

/** A KV namespace in the app's private files, which outlives a wipe of the WebView. Pass it to `openFeature`. */
export class CapacitorKV implements Implementation<CapacitorKVHandle> {
  readonly feature = kvFeature;

  constructor(
    private readonly namespace: string,
    private readonly options?: CapacitorKVOptions,
  ) {}

  async open(): Promise<CapacitorKVHandle> {
    const fields = ["wasm", "unknownOptions", "onError"];
    const { wasm, unknownOptions, onError } = fieldsOf(this.options, fields) as CapacitorKVOptions;
    const [settings, [plugin]] = await Promise.all([
      prepare(this.namespace, undefined, { wasm, unknownOptions }),
      loadPlugin(),
    ]);
    const device = deviceFor(settings.namespace, settings.storage, plugin);
    const session = new Session(settings, ({ hidden }) => engineStore(device, hidden));
    const handle = await openHandle(session);
    const user = { onError };
    await device.join(user);
    let closing: Promise<void> | undefined;

    return {
      ...handle,

      async flush() {
        session.checkOpen();
        await device.engine.call(flush);
      },

      dispose() {
        if (closing) return closing.catch(() => {});
        closing = handle.dispose().then(() => device.leave(user));
        return closing;
      },
    };
  }
}
