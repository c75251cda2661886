// All that one page keeps for a namespace. Its handles share it, so their calls have one order.
import type { FilesystemPlugin } from "@capacitor/filesystem";
import * as calls from "../../web/wasm/engine-calls.js";
import type { Job } from "../../web/wasm/runtime.js";
import type { Bytes, Change } from "../../web/wasm/types.js";
import { Engine, type Host } from "./engine.js";

/** A handle's share. */
export interface User {
  onError?(error: Error): void;
}

/** Other tabs are told of changes in batches, as a message costs more than a put. */
const TELL_MS = 10;
const TELL_CHANGES = 5000;

export class Device implements Host {
  readonly watchers = new Set<(changes: Change[]) => void>();
  private readonly users = new Set<User>();
  private readonly leaving = new Set<User>();
  private current: Engine;
  private listening?: AbortController;
  private channel?: BroadcastChannel;
  private readonly changes: Change[] = [];
  private readonly unsent: Change[] = [];

  constructor(
    readonly namespace: string,
    readonly storage: Storage,
    readonly plugin: FilesystemPlugin,
  ) {
    this.current = new Engine(this);
  }

  /** If Go has died, a new engine finds the unflushed writes in the log. */
  get engine(): Engine {
    if (this.current.death) {
      this.current = new Engine(this, this.current.stopped());
      this.open().catch(() => {}); // The call that is about to be made fails as this does.
    }
    return this.current;
  }

  private open(): Promise<void> {
    return this.engine.call((core, id) => {
      if (this.users.size > 0) this.listen();
      calls.setHidden(core, document.hidden);
      calls.open(core, id);
    });
  }

  /** Rejects only for what no later try can mend. Other failures are reported, and each call tries again. */
  async join(user: User): Promise<void> {
    this.users.add(user);
    await this.open().catch(async (error) => {
      const unavailable = error.cause?.name === "FeatureUnavailable";
      if (!unavailable && error.code !== "ERR_NEWER_FORMAT") return this.report(error);
      await this.leave(user);
      throw unavailable ? error.cause : error;
    });
  }

  async leave(user: User): Promise<void> {
    this.leaving.add(user);
    try {
      await this.engine.call(this.leaving.size === this.users.size ? calls.close : calls.flush);
    } finally {
      this.leaving.delete(user);
      this.users.delete(user);
      if (this.users.size === 0) this.stopListening();
    }
  }

  private listen(): void {
    if (this.listening) return;
    this.listening = new AbortController();
    const { signal } = this.listening;
    const tell = (job: Job<unknown>) => this.engine.tell(job);
    const onStorage = ({ key, newValue }: StorageEvent) =>
      newValue !== null && key?.startsWith(this.current.hintPrefix) && tell(calls.hintArrived);
    document.addEventListener(
      "visibilitychange",
      () => tell((core) => calls.setHidden(core, document.hidden)),
      { signal },
    );
    addEventListener("pagehide", () => tell((core) => calls.setUnloading(core, true)), { signal });
    addEventListener("pageshow", () => tell((core) => calls.setUnloading(core, false)), { signal });
    addEventListener("storage", onStorage, { signal });
    // It came with Web Locks.
    if (!globalThis.BroadcastChannel) return;
    this.channel = new BroadcastChannel(this.current.folder.path);
    this.channel.onmessage = ({ data }) =>
      Array.isArray(data) ? this.tellWatchers(data) : this.current.tell((core) => calls.hear(core, data));
  }

  private stopListening(): void {
    this.listening?.abort();
    this.send();
    this.channel?.close();
    this.listening = this.channel = undefined;
  }

  post(message: Bytes): void {
    this.send(); // So the next owner's changes come after these.
    this.channel?.postMessage(message);
  }

  report(error: Error): void {
    for (const { onError = console.error } of this.users) queueMicrotask(() => onError(error));
  }

  changed(storageKey: string, deleted: boolean): void {
    const change: Change = [storageKey, deleted];
    if (this.watchers.size > 0) this.changes.push(change);
    const count = this.unsent.push(change);
    if (count === 1) setTimeout(() => this.send(), TELL_MS);
    else if (count === TELL_CHANGES) this.send();
  }

  tellChanges(): void {
    if (this.changes.length > 0) this.tellWatchers(this.changes.splice(0));
  }

  watched(): boolean {
    return this.watchers.size > 0;
  }

  private tellWatchers(changes: Change[]): void {
    for (const watcher of this.watchers) watcher(changes);
  }

  private send(): void {
    const changes = this.unsent.splice(0);
    if (changes.length > 0) this.channel?.postMessage(changes);
  }
}

/** By namespace. They are never dropped, as a stream may outlive every handle. */
const devices = new Map<string, Device>();

export function deviceFor(namespace: string, storage: Storage, plugin: FilesystemPlugin): Device {
  const device = devices.get(namespace) ?? new Device(namespace, storage, plugin);
  devices.set(namespace, device);
  return device;
}
