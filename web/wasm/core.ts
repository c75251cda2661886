// The calling convention: a running Go program, its shared memory, and what Go may refer to during one job.
import { storageImports } from "./imports.js";
import { BYTES, blankLayout, FAILED, MISSING, PACKED, TEXT } from "./layout.js";
import { Memory } from "./memory.js";
import type { Bytes, Change, CoreError, Put, Target, Value } from "./types.js";

/** WebKit, on which all of Apple's WebViews are built, charges double for a string that is not Latin-1. */
export const isWebKit = () => globalThis.navigator?.vendor?.startsWith("Apple") === true;

/** What one job holds for Go. Nothing in it outlasts the job. */
export class Context {
  /** Strings and arrays that Go refers to by their index. Index 0 is Go's empty item. */
  readonly held: Value[] = ["", "", ""]; // Most jobs need no more, and growing it costs them a twentieth.
  heldCount = 1;
  /** Likewise, what has been thrown at Go. */
  thrown?: unknown[];
  /** The call's own key or keys. */
  key = "";
  keys?: string[];
  storageKey?: string;
  /** What Go has emitted: the text of each entry, and bytes. */
  values?: string[];
  chunks?: Bytes[];

  constructor(
    readonly target: Target,
    /** Collects what the job writes, if anyone is listening. */
    readonly changes?: Change[],
  ) {}

  hold(value: Value): number {
    this.held[this.heldCount] = value;
    return this.heldCount++;
  }

  /** Keeps an error for the caller, as it must not unwind through Go. Returns what tells Go of it. */
  failure(error: unknown, missing = false): number {
    const quota = (error as Error | undefined)?.name === "QuotaExceededError";
    this.thrown ??= [undefined];
    return -4 * (this.thrown.push(error) - 1) - (missing ? 2 : Number(quota));
  }
}

export type Imports = Record<string, (...args: number[]) => unknown>;

interface Exports {
  use(id: number): number;
  open(id: number, storageId: number, wideCost: number, hidden: boolean): number;
  close(id: number): void;
}

/** Counted in values held, which is about one for each record touched. */
const WORK_BETWEEN_COLLECTIONS = 1000;

const NO_CONTEXT = undefined as unknown as Context;

const storageIds = new WeakMap<Storage, number>();
let lastId = 0;
export const newId = () => ++lastId;

/** A typed call sets the arguments, passes an export's result from `enter()` to `leave()`, and reads the results. */
export class Core {
  readonly at = blankLayout();
  /** The functions that Go calls. */
  readonly imports: Record<string, () => unknown> = { now: () => Date.now() };
  /** Each is told if Go dies. */
  readonly onDeath: ((death: Error) => void)[] = [];
  memory!: Memory;
  context = NO_CONTEXT;
  /** True between `enter()` and `leave()`, so that an exception there shows that Go has died. */
  inside = false;

  private exports!: unknown;
  private idle!: () => void;
  private work = 0;
  private targetId = 0;

  constructor() {
    this.addImports(storageImports(this));
  }

  /** Go calls them with their arguments in shared memory, and finds the result there. */
  addImports(imports: Imports): void {
    for (const [name, call] of Object.entries(imports)) {
      this.imports[name] = () => {
        const w = this.memory.refresh();
        const at = this.at.args;
        w[this.at.result] = call(
          w[at],
          w[at + 1],
          w[at + 2],
          w[at + 3],
          w[at + 4],
          w[at + 5],
          w[at + 6],
        ) as number;
      };
    }
  }

  attach(exports: WebAssembly.Exports, idle: () => void): void {
    this.idle = idle;
    this.exports = exports;
    this.memory = new Memory(exports.mem as WebAssembly.Memory);
  }

  beginJob(context: Context): void {
    this.context = context;
    this.memory.refresh();
    const { target } = context;
    if (target.id === this.targetId) return;
    this.targetId = 0;
    if (this.leave(this.enter<Exports>().use(target.id)) === MISSING) this.open(target);
    this.targetId = target.id;
  }

  private open(target: Target): void {
    const { id, namespace, storage, hidden } = target;
    if (!storageIds.has(storage)) storageIds.set(storage, newId());
    this.setItem(this.at.value, namespace, PACKED);
    this.leave(this.enter<Exports>().open(id, storageIds.get(storage) as number, isWebKit() ? 2 : 1, hidden));
    target.prefix = this.text(this.at.bytes);
  }

  /** Has Go forget the job's target. This must be the job's last call. */
  close(): void {
    this.leave(this.enter<Exports>().close(this.targetId));
    this.targetId = 0;
  }

  /** Now and then, gives Go's collector the time that an export never leaves it. */
  yieldToCollector(): void {
    this.work += this.context.heldCount;
    if (this.work < WORK_BETWEEN_COLLECTIONS) return;
    this.work = 0;
    this.enter();
    this.leave(this.idle());
  }

  endJob(): void {
    this.context = NO_CONTEXT;
  }

  enter<Known>(): Known {
    this.inside = true;
    return this.exports as Known;
  }

  /** Takes what an export returned. Throws its failure, or returns its status. */
  leave(status: unknown): number {
    this.inside = false;
    this.memory.refresh();
    if (status === FAILED) throw this.failure();
    return status as number;
  }

  /** The failure that Go has described. */
  failure(): unknown {
    const causeRef = this.word(this.at.cause);
    const cause = this.context.thrown?.[causeRef];
    const [code, message, key] = [this.at.code, this.at.message, this.at.damagedKey].map((at) =>
      this.text(at),
    );
    if (!message) return cause;
    const error: CoreError = new (code === "ERR_INVALID_ARGUMENT" ? TypeError : Error)(message);
    return Object.assign(error, code && { code }, key && { key }, causeRef && { cause });
  }

  // Arguments.

  /** Copies no more than a slot holds. Go refuses a longer text by its length. */
  setText(slot: number, text: string): void {
    const { at, memory } = this;
    const address = at.texts + slot * at.textStride;
    memory.words[address >> 2] = text.length;
    memory.writeUnits(text, 0, Math.min(text.length, at.textUnits), address + 4);
  }

  setKey(key: string): void {
    this.context.key = key;
    this.context.storageKey = undefined;
    this.setText(0, key);
  }

  setNumber(at: number, value: number | undefined): void {
    this.memory.floats[at >> 1] = value ?? 0;
    this.memory.floats[(at >> 1) + 1] = value === undefined ? 0 : 1;
  }

  setPut(put: Put): void {
    this.setKey(put.key);
    this.setText(1, put.metadata ?? "");
    this.setNumber(this.at.expiration, put.expiration);
    this.setNumber(this.at.ttl, put.expirationTtl);
  }

  holdValue(value: Value): void {
    this.setItem(this.at.value, value, typeof value === "string" ? TEXT : BYTES);
  }

  /** Holds the value, and copies it in if it fits one block. */
  setValue(value: Value): void {
    const { at, memory } = this;
    const view = typeof value === "string" ? TEXT : BYTES;
    const size = value.length > at.blockBytes ? 0 : memory.write(value, at.valueBlock, at.blockBytes);
    this.setItem(
      at.value,
      value,
      view,
      size,
      value.length <= at.blockBytes && memory.unitsRead === value.length,
    );
  }

  /** Holds a string or an array, and describes it as jsbridge's `item`. */
  setItem(at: number, item: Value | null, view: number, headBytes = 0, whole = false): void {
    const { words } = this.memory;
    words[at] = item === null ? 0 : this.context.hold(item);
    words[at + 1] = item === null ? 0 : item.length;
    words[at + 2] = view;
    words[at + 3] = headBytes;
    words[at + 4] = whole ? 1 : 0;
  }

  /** How Go is to see a string from the storage. */
  viewOf(item: string): number {
    const unit = item.charCodeAt(3);
    return unit >= this.at.firstTextUnit && unit <= this.at.lastTextUnit ? TEXT : PACKED;
  }

  // Results.

  word(at: number): number {
    return this.memory.words[at];
  }

  count(index: number): number {
    return this.memory.floats[(this.at.counts >> 1) + index];
  }

  /** The string that an `item` refers to. */
  item(at: number): string {
    return this.context.held[this.word(at)] as string;
  }

  /** A view of a slice, which lasts until the next call. */
  bytes(at: number): Bytes {
    return this.memory.view(this.word(at), this.word(at + 1));
  }

  text(at: number): string {
    return this.memory.readText(this.word(at), this.word(at + 1));
  }

  /** Takes the text that Go has emitted, by entry. */
  takeValues(): string[] {
    const { values = [] } = this.context;
    this.context.values = undefined;
    return values;
  }
}
