import { fieldsOf, kindOf } from "./binding/coerce.js";
import { FeatureUnavailable } from "./feature.js";
import type { Files } from "./files.js";
import type { LocalStorageKVOptions } from "./types.js";
import { noteAdded, put } from "./wasm/binding-calls.js";
import { onOtherTabs } from "./wasm/changes.js";
import { newId } from "./wasm/core.js";
import { idle, type Job, load, queueDrained, run } from "./wasm/runtime.js";
import type { Put, Target, Value } from "./wasm/types.js";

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
  readonly filesId: number;
  prefix = "";
  /** What to stop when the session ends. */
  readonly stops = new Set<(reason: Error) => void>();
  private ended?: Error;
  private following = false;

  constructor(
    settings: Settings,
    readonly files?: Files,
    readonly hidden = false,
  ) {
    this.namespace = settings.namespace;
    this.storage = settings.storage;
    this.ignoreUnknown = settings.ignoreUnknown;
    this.filesId = files?.id ?? 0;
  }

  checkOpen(): void {
    if (this.ended) throw this.ended;
  }

  /** Runs one of the app's calls. */
  run<Result>(job: Job<Result>): Result | Promise<Result> {
    return this.files ? this.files.run(this, job) : run(this, job);
  }

  put(options: Put, value: Value, checked = false): void | Promise<void> {
    if (this.files) return this.files.put(this, options, value, checked);
    // A put that has to wait still stores the bytes as they are now.
    const taken = typeof value === "string" || idle() ? value : new Uint8Array(value);
    return run(this, (core) => put(core, options, taken, checked));
  }

  /** Keeps the later pages of its listings up with the keys that other tabs add. */
  followOtherTabs(): void {
    if (this.following || this.ended) return;
    this.following = true;
    const stop = onOtherTabs(this.storage, async ({ key, oldValue }) => {
      if (oldValue !== null || !key?.startsWith(this.prefix)) return;
      await run(this, (core) => noteAdded(core, key.slice(this.prefix.length)));
    });
    this.stops.add(stop);
  }

  /** Refuses further calls, stops what is still reading its input, and waits for the rest. */
  async end(): Promise<void> {
    const message = `this handle of the KV namespace "${this.namespace}" has been disposed`;
    this.ended ??= Object.assign(new Error(message), { code: "ERR_DISPOSED" });
    for (const stop of this.stops) stop(this.ended);
    await this.files?.drained();
    await queueDrained();
    if (this.prefix && idle()) run(this, (core) => core.close());
  }
}
