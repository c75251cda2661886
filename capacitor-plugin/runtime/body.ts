// What workerd does with a body and a browser does not.

/** Turns an iterable of chunks, which a browser would print, into a stream. Other bodies pass. */
export function toBody<Body>(body: Body): Body | ReadableStream {
  if (typeof body !== "object" || !body || body instanceof ReadableStream) return body;
  const isChunks = Array.isArray(body)
    ? ArrayBuffer.isView(body[0]) || typeof body[0] === "string"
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

/** That of a stream or a form is not known beforehand. */
export function byteLength(body: BodyInit): number | undefined {
  if (typeof body === "string")
    return /[^\0-~]/.test(body) ? new TextEncoder().encode(body).length : body.length;
  if (body instanceof Blob) return body.size;
  if (body instanceof URLSearchParams) return `${body}`.length;
  return body instanceof ArrayBuffer || ArrayBuffer.isView(body) ? body.byteLength : undefined;
}
