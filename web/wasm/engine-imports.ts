// The functions that the engine calls: those of jsbridge/page.go, engine.go and values.go.
import type { Unchecked } from "../store.js";
import type { Core, Imports } from "./core.js";
import { BYTES, TEXT } from "./layout.js";
import type { Bytes, Target, Value } from "./types.js";

/** In the order of vfs.Op. */
const FILE_CALLS = ["list", "read", "fetch", "write", "remove", "removeAll"] as const;
export type FileCall = (typeof FILE_CALLS)[number];

/** A call that has yet to settle, with all that Go may ask of it or give it meanwhile. */
export interface Pending {
  /** Reads the result out of shared memory. It may throw. */
  settle(core: Core, status: number): void;
  reject(error: unknown): void;
  value?: Value;
  entries?: Unchecked;
  check?(): Promise<undefined>;
  /** The text of each entry of a reply. */
  texts?: string[];
  /** A large value, and how much of it has come. */
  bytes?: Bytes;
  filled?: number;
}

/** The target of an engine's jobs. A method that is given a request's number must later have it answered. */
export interface EngineTarget extends Target {
  readonly pending: Map<number, Pending>;
  /** The content to write is in base64 if it is a string. */
  file(request: number, call: FileCall, path: string, content: string | Bytes): void;
  lock(request: number): void;
  /** Returns the number of the last request for the lock. */
  unlock(): number;
  post(message: Bytes): void;
  after(request: number, ms: number): void;
  cancel(request: number): void;
  yield(request: number): void;
  check(request: number, checking: Promise<undefined>): void;
  report(error: Error): void;
  changed(name: string, deleted: boolean): void;
  watched(): boolean;
}

/** A page that has no CapacitorKV does not download these. */
export function addEngineImports(core: Core): void {
  if (core.imports.settle) return;
  core.imports.uptime = () => performance.now();
  core.addImports(engineImports(core));
}

function engineImports(core: Core): Imports {
  const target = () => core.context.target as EngineTarget;
  const pending = (call: number) => target().pending.get(call) as Pending;
  const entries = (call: number) => pending(call).entries as Unchecked;

  return {
    file(request, call, path, pathLength, content, length, raw) {
      const { memory } = core;
      const data = raw ? memory.view(content, length).slice() : memory.readText(content, length);
      target().file(request, FILE_CALLS[call], memory.readText(path, pathLength), data);
    },
    lock: (request) => target().lock(request),
    unlock: () => target().unlock(),
    post: () => target().post(core.bytes(core.at.bytes).slice()),
    after: (request, ms) => target().after(request, ms),
    cancel: (request) => target().cancel(request),
    yield: (request) => target().yield(request),
    report: () => target().report(core.failure() as Error),
    changed: (name, length, deleted) => target().changed(core.memory.readText(name, length), deleted > 0),
    watched: () => target().watched(),

    settle(id, status) {
      const call = pending(id);
      target().pending.delete(id);
      try {
        call.settle(core, status);
      } catch (error) {
        call.reject(error); // It must not unwind through Go.
      }
    },
    piece(id, address, length, size) {
      const call = pending(id);
      const { filled = 0, bytes = new Uint8Array(size) } = call;
      bytes.set(core.memory.view(address, length), filled);
      Object.assign(call, { bytes, filled: filled + length });
    },
    emitFor(address, length, id) {
      const call = pending(id);
      call.texts ??= [];
      core.memory.readPieces(call.texts, address, length);
    },
    valueFor(call, index) {
      const value = pending(call).value ?? entries(call).checked[index].value;
      core.setItem(core.at.record, value, typeof value === "string" ? TEXT : BYTES);
    },
    entry(call, index, whole) {
      if (!whole) return core.setKey(entries(call).pairs[index].key);
      const wanted = entries(call).checked[index];
      core.setPut(wanted);
      core.setValue(wanted.value);
    },
    check: (request, call) => target().check(request, (pending(call).check as () => Promise<undefined>)()),
  };
}
