// One namespace's engine in one run of Go. Go decides everything. This makes the
// file calls, takes the lock and sets the timers that it asks for, and carries the answers back.
import type { FilesystemPlugin } from "@capacitor/filesystem";
import { type Core, newId } from "../../web/wasm/core.js";
import * as calls from "../../web/wasm/engine-calls.js";
import type { EngineTarget, FileCall, Pending } from "../../web/wasm/engine-imports.js";
import { FAILED } from "../../web/wasm/layout.js";
import { nextTask } from "../../web/wasm/next-task.js";
import { idle, type Job, run } from "../../web/wasm/runtime.js";
import type { Bytes, Value } from "../../web/wasm/types.js";
import { Folder, MISSING, rawBytes } from "./folder.js";
import { Lock } from "./lock.js";

/** What outlasts a run of Go. */
export interface Host {
  readonly namespace: string;
  readonly storage: Storage;
  readonly plugin: FilesystemPlugin;
  post(message: Bytes): void;
  report(error: Error): void;
  changed(storageKey: string, deleted: boolean): void;
  /** Comes after a job in which something has changed. */
  tellChanges(): void;
  watched(): boolean;
}

export type Call = Partial<Pick<Pending, "value" | "entries" | "check">>;

/** Reads a call's result out of shared memory. */
export type Result<Type> = (core: Core, status: number, call: Pending, id: number) => Type;

const ERRORS_KEPT = 1000;

export class Engine implements EngineTarget {
  readonly id = newId();
  readonly namespace: string;
  readonly storage: Storage;
  readonly hidden = false;
  readonly quiet = true;
  prefix = "";
  readonly pending = new Map<number, Pending>();
  /** Set once Go has died. */
  death?: Error;
  folder!: Folder;
  partBytes = 0;
  /** Starts the storage keys of the writes that a page leaves as it is unloaded. */
  hintPrefix = "";

  private core?: Core;
  private webLock!: Lock;
  private lockRequest = 0;
  private readonly timers = new Map<number, ReturnType<typeof setTimeout>>();
  private readonly working = new Set<Promise<unknown>>();
  /** Errors that Go refers to. Unlike other jobs', these are kept, as a task may give one much later. */
  private readonly thrown: unknown[] = [undefined];
  private forgotten = 0;
  private lastCall = 0;

  /** The engine before it, if that died, may still have file calls under way. */
  constructor(
    private readonly host: Host,
    private readonly earlier?: Promise<unknown>,
  ) {
    this.namespace = host.namespace;
    this.storage = host.storage;
  }

  private start(core: Core): void {
    const { folder, hintPrefix, partBytes } = calls.startEngine(core, rawBytes());
    this.core = core;
    this.partBytes = partBytes;
    this.hintPrefix = hintPrefix;
    this.folder = new Folder(this.host.plugin, folder);
    this.webLock = new Lock(folder);
    core.onDeath.push((death) => this.die(death));
  }

  private die(death: Error): void {
    this.death = death;
    for (const call of this.pending.values()) call.reject(death);
    for (const timer of this.timers.values()) clearTimeout(timer);
    this.stopped().then(() => this.webLock.give());
  }

  stopped(): Promise<unknown> {
    return Promise.all([this.earlier, ...this.working]);
  }

  /** Runs a job in which the engine may go on with any of its work. */
  run<Type>(job: Job<Type>): Type | Promise<Type> {
    if (this.death) throw this.death;
    const result = run(this, (core) => {
      if (this.death) throw this.death;
      if (!this.core) this.start(core);
      while (this.forgotten < this.thrown.length - ERRORS_KEPT) delete this.thrown[this.forgotten++];
      core.context.thrown = this.thrown;
      return job(core);
    });
    if (result instanceof Promise) return result.finally(() => this.host.tellChanges());
    this.host.tellChanges();
    return result;
  }

  /** Runs a job that nobody waits for. If Go dies in it, the calls that were waiting hear of that. */
  async tell(job: Job<unknown>): Promise<void> {
    try {
      await this.run(job);
    } catch (error) {
      if (!this.death) this.report(error as Error);
    }
  }

  newId(): number {
    // Go takes 31 bits.
    this.lastCall = (this.lastCall % 0x7fff_ffff) + 1;
    return this.lastCall;
  }

  /** Makes a call, which Go settles now or in a later job. */
  call<Type>(
    start: (core: Core, id: number, value: Value) => unknown,
    result?: Result<Type>,
    given?: Call,
  ): Promise<Type> {
    return new Promise((resolve, reject) => {
      const id = this.newId();
      const call: Pending = {
        reject,
        settle: (core, status) =>
          status === FAILED ? reject(core.failure()) : resolve(result?.(core, status, call, id) as Type),
        value: given?.value,
        entries: given?.entries,
        check: given?.check,
      };
      // A put that has to wait still stores the bytes as they are now.
      const takeBytes = () => {
        if (call.value instanceof Uint8Array && call.value === given?.value)
          call.value = new Uint8Array(call.value);
      };
      if (!idle()) takeBytes();
      const started = this.run((core) => {
        this.pending.set(id, call);
        start(core, id, call.value as Value);
      });
      if (started) started.catch(reject);
      else if (call.value !== undefined && this.pending.has(id)) takeBytes();
    });
  }

  private answer(request: number, work: Promise<calls.Answer>): Promise<void> {
    return work.then(
      (answer) => this.tell((core) => calls.answer(core, request, answer)),
      (error) => this.tell((core) => calls.refuse(core, request, error, error === MISSING)),
    );
  }

  /** Is `answer` for work that a later engine must wait for. */
  private track(request: number, work: Promise<calls.Answer>): void {
    const done: Promise<unknown> = this.answer(request, work).then(() => this.working.delete(done));
    this.working.add(done);
  }

  // What Go asks for. It is in the middle of a job, so none of these may answer at once.

  file(request: number, call: FileCall, path: string, content: string | Bytes): void {
    // A microtask later, so that neither the plugin's code nor its time is part of the job.
    this.track(
      request,
      Promise.resolve().then<calls.Answer>(() => this.folder[call](path, content)),
    );
  }

  lock(request: number): void {
    this.lockRequest = request;
    const taking = Promise.resolve(this.earlier).then(() =>
      this.lockRequest === request && !this.death ? this.webLock.take() : undefined,
    );
    this.answer(request, taking);
  }

  unlock(): number {
    const request = this.lockRequest;
    this.lockRequest = 0;
    this.webLock.give();
    return request;
  }

  after(request: number, ms: number): void {
    const ring = () => this.timers.delete(request) && this.tell((core) => calls.answer(core, request));
    this.timers.set(request, setTimeout(ring, ms));
  }

  cancel(request: number): void {
    clearTimeout(this.timers.get(request));
    this.timers.delete(request);
  }

  yield(request: number): void {
    this.track(request, nextTask());
  }

  check(request: number, checking: Promise<undefined>): void {
    this.track(request, checking);
  }

  post(message: Bytes): void {
    this.host.post(message);
  }

  report(error: Error): void {
    this.host.report(error);
  }

  changed(name: string, deleted: boolean): void {
    this.host.changed(this.prefix + name, deleted);
  }

  watched(): boolean {
    return this.host.watched();
  }
}
