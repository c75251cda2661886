// The page's one Go program, and the queue of jobs for it. A job is a function that has the core to itself.
import type { WasmSource } from "../types.js";
import { type Observer, observers } from "./changes.js";
import { Context, type Core } from "./core.js";
import { compile } from "./load.js";
import { type Program, start } from "./start.js";
import type { Target } from "./types.js";

export type Job<Result> = (core: Core) => Result;

let compiled: WebAssembly.Module | undefined;
let program: Program | undefined;

let busy = false;
let waiting = 0;
let queue: Promise<unknown> = Promise.resolve();
const loading = new Map<WasmSource | undefined, Promise<WebAssembly.Module>>();

/** Compiles the wasm unless an earlier call has. After a failure, the next one tries again. */
export async function load(source: WasmSource | undefined): Promise<void> {
  if (compiled) return;
  const attempt = loading.get(source) ?? compile(source).finally(() => loading.delete(source));
  loading.set(source, attempt);
  const module = await attempt;
  compiled ??= module;
}

/** Says whether `run` would do its job at once. */
export function idle(): boolean {
  return !busy && waiting === 0 && program !== undefined && !program.death;
}

/**
 * Gives a job the core to itself, in call order. That is at once, unless Go has
 * to be started or is in the middle of a call to a Storage that called back.
 */
export function run<Result>(target: Target, job: Job<Result>): Result | Promise<Result> {
  if (idle()) return execute(program as Program, target, job);
  waiting++;
  const later = queue.then(async () => {
    try {
      if (!program || program.death) program = await start(compiled as WebAssembly.Module);
    } finally {
      waiting--;
    }
    return [execute(program, target, job)]; // Boxed, so that the queue does not wait for a promise in it.
  });
  queue = later.catch(() => {});
  return later.then(([result]) => result);
}

/** Resolves once every job that has been asked for is done. */
export function queueDrained(): Promise<unknown> {
  return queue;
}

function execute<Result>(program: Program, target: Target, job: Job<Result>): Result {
  const { core } = program;
  const listening: readonly Observer[] = observers;
  const context = new Context(target, listening.length > 0 && !target.quiet ? [] : undefined);
  busy = true;
  try {
    core.beginJob(context);
    const result = job(core);
    core.yieldToCollector();
    return result;
  } catch (error) {
    throw core.inside ? program.die(error) : error;
  } finally {
    core.endJob();
    busy = false;
    if (context.changes?.length) for (const observer of listening) observer(target.storage, context.changes);
  }
}
