// What an abort signal does to a fetch, for the steps that are not fetch's own.

export const BODY_READERS = ["arrayBuffer", "blob", "formData", "json", "text"] as const;

type Signal = AbortSignal | null | undefined;

/** Starts `work` unless the signal is aborted, and stops waiting for it when it is. */
export function unlessAborted<T>(signal: Signal, work: () => Promise<T>): Promise<T> {
  if (!signal) return work();
  return new Promise((resolve, reject) => {
    const forget = onAbort(signal, reject);
    if (!signal.aborted) work().then(resolve, reject).finally(forget);
  });
}

/** If `body` is a stream, an abort fails its reader and cancels its source. */
export function abortable(signal: Signal, body: BodyInit | null): BodyInit | null {
  if (!signal || !(body instanceof ReadableStream)) return body;
  // Not pipeThrough, whose signal WebKit ignores while it waits for a chunk.
  const source = body.getReader();
  return new ReadableStream(
    {
      start(controller) {
        const forget = onAbort(signal, (reason) => {
          controller.error(reason);
          source.cancel(reason).catch(() => {});
        });
        source.closed.then(forget, forget);
      },
      async pull(controller) {
        const { done, value } = await source.read();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: (reason) => source.cancel(reason),
    },
    { highWaterMark: 0 },
  );
}

/** A copy of `response` whose body fails on an abort, as one from the network does. */
export function abortableResponse(signal: AbortSignal, response: Response): Response {
  const copy = new Response(abortable(signal, response.body), response);
  // Left alone, these would turn the abort's reason into a TypeError.
  for (const read of BODY_READERS) {
    copy[read] = () => unlessAborted(signal, () => Response.prototype[read].call(copy));
  }
  return copy;
}

/** Tells the source of a body that nobody will read it. */
export function discard(body: BodyInit | null): void {
  if (body instanceof ReadableStream) body.cancel().catch(() => {});
}

/** Calls `listener` on an abort, past or future. Returns a function that stops listening. */
function onAbort(signal: AbortSignal, listener: (reason: unknown) => void): () => void {
  // Signals have no reason before iOS 15.4.
  const abort = () => listener(signal.reason ?? new DOMException("The request was aborted.", "AbortError"));
  if (signal.aborted) abort();
  else signal.addEventListener("abort", abort);
  return () => signal.removeEventListener("abort", abort);
}
