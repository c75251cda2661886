// One call of a Worker's handler, with the part that workerd would play.
import type { WorkerRequest } from "./request.js";
import { WorkerResponse } from "./response.js";
import { sendStream } from "./send-stream.js";
import { tracing } from "./tracing.js";
import { missingObject } from "./unavailable.js";

type Handler<Event> = (event: Event, env: object, ctx: object) => unknown;

export interface Worker<Incoming = WorkerRequest> {
  fetch: Handler<Incoming>;
  scheduled: Handler<object>;
}

/** Gives either kind of default export, an object or a `WorkerEntrypoint` class, one shape. */
export function checkWorker<Incoming = WorkerRequest>(exported: unknown): Worker<Incoming> {
  const given = Object(exported);
  const has = (name: string) => typeof (given[name] ?? given.prototype?.[name]) === "function";
  const lacks = (name: string) => new TypeError(`The Worker's default export has no ${name} handler.`);
  if (!has("fetch") && !has("scheduled")) throw lacks("fetch");

  const handler = (name: string) => (event: unknown, env: object, ctx: object) => {
    if (!has(name)) throw lacks(name);
    return given[name] ? given[name](event, env, ctx) : new given(ctx, env)[name](event);
  };
  return { fetch: handler("fetch"), scheduled: handler("scheduled") };
}

const NO_EXPORTS = missingObject("ctx.exports");

export class ExecutionContext {
  readonly props = {};
  readonly exports = NO_EXPORTS;
  readonly tracing = tracing;

  constructor(
    readonly waitUntil: (work: unknown) => void,
    private readonly fail: (reason: unknown) => void,
  ) {}

  passThroughOnException(): void {}

  /** A page cannot stop running code as workerd does. It throws, and the request fails even if that is caught. */
  abort(reason: unknown = new Error("The Worker called ctx.abort().")): never {
    this.fail(reason);
    throw reason;
  }
}

/** Runs the Worker's fetch handler. The response still has its Set-Cookie. */
export async function invoke(
  worker: Worker | undefined,
  request: WorkerRequest,
  env: object,
  waitUntil: (work: unknown) => void,
): Promise<Response | WorkerResponse> {
  let fail: ((reason: unknown) => void) | undefined;
  const ctx = new ExecutionContext(waitUntil, (reason) => fail?.(reason));
  const response = await new Promise((resolve, reject) => {
    fail = reject;
    Promise.resolve(worker?.fetch(request, env, ctx)).then(resolve, reject);
  });
  if (response instanceof WorkerResponse) fail = sendStream(response);
  if ((response instanceof WorkerResponse || response instanceof Response) && response.status !== 0)
    return response;
  throw new TypeError(`The Worker gave no Response to ${request.method} ${new URL(request.url).pathname}.`);
}
