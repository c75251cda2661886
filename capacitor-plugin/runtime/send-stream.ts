// A body that leaves the Worker as a stream.
import { abortable } from "../http/abort.js";
import { byteLength, streamFrom } from "./body.js";
import { fields } from "./message.js";
import type { WorkerResponse } from "./response.js";

/** Readies the response's body for the page, if it is the Worker's own stream. Returns what makes that fail. */
export function sendStream({ [fields]: own }: WorkerResponse): ((reason: unknown) => void) | undefined {
  const { given, holder } = own;
  if (!given || typeof given === "string" || byteLength(given) !== undefined) return undefined;
  const body = holder.body && toByteChunks(holder.body);
  if (body === holder.body) return undefined; // A byte stream keeps its BYOB readers.
  const controller = new AbortController();
  own.holder = new Response(abortable(controller.signal, body), holder);
  return (reason) => controller.abort(reason);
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
export function isByteStream(stream: ReadableStream): boolean {
  try {
    new ReadableStreamBYOBReader(stream).releaseLock();
    return true;
  } catch {
    return false;
  }
}

/** It copies, as a source may use its buffer again. Anything else passes, for the browser to refuse. */
export function toBytes(chunk: unknown): unknown {
  if (typeof chunk === "string") return new TextEncoder().encode(chunk);
  if (ArrayBuffer.isView(chunk))
    return new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength).slice();
  return chunk instanceof ArrayBuffer ? new Uint8Array(chunk).slice() : chunk;
}
