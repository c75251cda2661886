import { fieldsOf, kindOf } from "./binding/coerce.js";
import { FeatureUnavailable } from "./feature.js";
import type { Store } from "./store.js";
import type { LocalStorageKVOptions } from "./types.js";
import { newId } from "./wasm/core.js";
import { idle, load, queueDrained, run } from "./wasm/runtime.js";
import type { Target } from "./wasm/types.js";

/** Checks what opening is given and loads the wasm. Returns the arguments of a Session. */
export async function prepare(
  namespace: string,
  given: Storage | undefined,
  options?: LocalStorageKVOptions,
) {
  if (typeof namespace !== "string")
    throw new TypeError(`the namespace is ${kindOf(namespace)}; it must be a string`);
  const { wasm, unknownOptions = "reject" } = fieldsOf(options, [
    "wasm",
    "unknownOptions",
  ]) as LocalStorageKVOptions;
  if (unknownOptions !== "reject" && unknownOptions !== "ignore") {
    throw new TypeError(`unknownOptions is "${unknownOptions}"; it must be "reject" or "ignore"`);
  }
  const storage = given ?? globalThis.localStorage;
  if (!storage) {
    throw new FeatureUnavailable(
      "kvwasm needs localStorage, and there is none here (in Node, pass sessionStorage to LocalStorageKV)",
    );
  }
  if (typeof storage.getItem !== "function")
    throw new TypeError(`the storage is ${kindOf(storage)}, not a Storage`);
  if (!globalThis.WebAssembly) {
    throw new FeatureUnavailable(
      "kvwasm needs WebAssembly, and there is none here (Lockdown Mode turns it off)",
    );
  }
  await load(wasm);
  return { namespace, storage, ignoreUnknown: unknownOptions === "ignore" };
}

type Settings = Awaited<ReturnType<typeof prepare>>;

/** One opening of a namespace. */
export class Session implements Target {
  readonly id = newId();
  readonly namespace: string;
  readonly storage: Storage;
  readonly ignoreUnknown: boolean;
  readonly store: Store;
  prefix = "";
  /** What to stop when the session ends. */
  readonly stops = new Set<(reason: Error) => void>();
  ended?: Error;

  constructor(
    settings: Settings,
    readonly storeOf: (session: Session) => Store,
    readonly hidden = false,
  ) {
    this.namespace = settings.namespace;
    this.storage = settings.storage;
    this.ignoreUnknown = settings.ignoreUnknown;
    this.store = storeOf(this);
  }

  checkOpen(): undefined {
    if (this.ended) throw this.ended;
  }

  /** Refuses further calls, stops what is still reading its input, and waits for the rest. */
  async end(): Promise<void> {
    const message = `this handle of the KV namespace "${this.namespace}" has been disposed`;
    this.ended ??= Object.assign(new Error(message), { code: "ERR_DISPOSED" });
    for (const stop of this.stops) stop(this.ended);
    await queueDrained();
    if (this.prefix && idle()) run(this, (core) => core.close());
  }
}
