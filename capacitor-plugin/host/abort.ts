// What an abort signal does to a fetch, for the steps that are not fetch's own.

type Signal = AbortSignal | null | undefined;

/** Starts `work` unless the signal is aborted, and stops waiting for it when it is. */
export function unlessAborted<T>(signal: Signal, work: () => Promise<T>): Promise<T> {
  if (!signal) return work();
  return new Promise((resolve, reject) => {
    // Signals have no reason before iOS 15.4.
    const abort = () => reject(signal.reason ?? new DOMException("The request was aborted.", "AbortError"));
    if (signal.aborted) return abort();
    signal.addEventListener("abort", abort);
    work()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abort));
  });
}

/** If `body` is a stream, an abort fails its reader and cancels its source. */
export function abortable(signal: Signal, body: BodyInit | null): BodyInit | null {
  return signal && body instanceof ReadableStream
    ? body.pipeThrough(new TransformStream(), { signal })
    : body;
}

/** Tells the source of a body that nobody will read it. */
export function discard(body: BodyInit | null): void {
  if (body instanceof ReadableStream) body.cancel().catch(() => {});
}
