// One request to a Worker, with the part that workerd would play.
import type { WorkerRequest } from "./request.js";
import { WorkerResponse } from "./response.js";
import { sendStream } from "./send-stream.js";
import { tracing } from "./tracing.js";
import { unavailable } from "./unavailable.js";

export interface Worker<Incoming = WorkerRequest> {
  fetch(request: Incoming, env: object, ctx: object): unknown;
}

/** Checks a Worker's default export, and gives a `WorkerEntrypoint` class the shape of the other kind. */
export function checkWorker<Incoming = WorkerRequest>(exported: unknown): Worker<Incoming> {
  if (typeof (exported as Worker | undefined)?.fetch === "function") return exported as Worker<Incoming>;
  if (typeof exported !== "function" || typeof exported.prototype?.fetch !== "function") {
    throw new TypeError("The Worker's default export has no fetch handler.");
  }
  const Entrypoint = exported as new (ctx: object, env: object) => { fetch(request: Incoming): unknown };
  return { fetch: (request, env, ctx) => new Entrypoint(ctx, env).fetch(request) };
}

class ExecutionContext {
  readonly props = {};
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

  get exports(): never {
    throw unavailable("ctx.exports");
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
