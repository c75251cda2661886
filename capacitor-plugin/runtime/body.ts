// What workerd does with a body and a browser does not.

/** Turns an iterable of chunks, which a browser would print, into a stream. Other bodies pass. */
export function toBody<Body>(body: Body): Body | ReadableStream {
  if (typeof body !== "object" || !body || body instanceof ReadableStream) return body;
  const isChunks = Array.isArray(body)
    ? ArrayBuffer.isView(body[0])
    : Symbol.asyncIterator in body || "next" in body;
  return isChunks ? streamFrom(body as object as AsyncIterable<unknown>) : body;
}

/** `ReadableStream.from`, which neither engine has. */
export function streamFrom(source: Iterable<unknown> | AsyncIterable<unknown>): ReadableStream {
  const chunks = Symbol.asyncIterator in source ? source[Symbol.asyncIterator]() : source[Symbol.iterator]();
  return new ReadableStream(
    {
      async pull(controller) {
        const { done, value } = await chunks.next();
        if (done) controller.close();
        else controller.enqueue(await value);
      },
      cancel: async (reason) => void (await chunks.return?.(reason)),
    },
    { highWaterMark: 0 },
  );
}

/** workerd sends a stream's strings, buffers and views, where a browser takes only Uint8Arrays. */
export function toByteChunks(stream: ReadableStream): ReadableStream {
  if (isByteStream(stream)) return stream;
  const reader = stream.getReader();
  const chunks = {
    next: () => reader.read().then(({ done, value }) => ({ done, value: toBytes(value) })),
    return: (reason: unknown) => reader.cancel(reason),
  };
  return streamFrom({ [Symbol.asyncIterator]: () => chunks as object as AsyncIterator<unknown> });
}

/** Only a byte stream has BYOB readers. Those that the polyfills lend to other streams do not count. */
function isByteStream(stream: ReadableStream): boolean {
  try {
    new ReadableStreamBYOBReader(stream).releaseLock();
    return true;
  } catch {
    return false;
  }
}

/** Anything else passes, for the browser to refuse. */
function toBytes(chunk: unknown): unknown {
  if (typeof chunk === "string") return new TextEncoder().encode(chunk);
  if (ArrayBuffer.isView(chunk)) return new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  return chunk instanceof ArrayBuffer ? new Uint8Array(chunk) : chunk;
}

/** That of a stream or a form is not known beforehand. */
export function byteLength(body: BodyInit): number | undefined {
  if (typeof body === "string")
    return /[^\0-~]/.test(body) ? new TextEncoder().encode(body).length : body.length;
  if (body instanceof Blob) return body.size;
  if (body instanceof URLSearchParams) return `${body}`.length;
  return body instanceof ArrayBuffer || ArrayBuffer.isView(body) ? body.byteLength : undefined;
}
