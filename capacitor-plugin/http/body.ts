// Request bodies, in the forms that can be stored or passed on.
import { concat } from "../../web/wasm/concat.js";
import { abortable, unlessAborted } from "./abort.js";
import type { FetchCall } from "./call.js";
import { multipart } from "./multipart.js";

export type Bytes = Uint8Array<ArrayBuffer>;

/** The most that a browser sends for a page that has gone. */
export const KEEPALIVE_BYTES = 64 << 10;

/** Reads a stream to its end. Unlike `Response.arrayBuffer`, it needs no task, so it finishes in `pagehide`. */
export function collect(stream: ReadableStream, signal?: AbortSignal | null): Promise<Bytes> {
  return unlessAborted(signal, async () => {
    const reader = (abortable(signal, stream) as ReadableStream).getReader();
    const chunks: Uint8Array[] = [];
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      if (!(next.value instanceof Uint8Array)) throw new TypeError("A body's stream must give Uint8Arrays.");
      chunks.push(next.value);
    }
    return concat(chunks);
  });
}

/** A body that no longer says what its type is. */
export type PlainBody = string | Blob | BufferSource | ReadableStream | null;

/** Encodes a form as fetch would, and puts the type that the body implies among the headers. */
export function plainBody(call: FetchCall): { headers: Headers; body: PlainBody } {
  const headers = new Headers(call.headers);
  const { body, type } = encode(call.body instanceof FormData ? multipart(call.body) : call.body);
  if (type && !headers.has("content-type")) headers.set("content-type", type);
  return { headers, body };
}

function encode(body: BodyInit | null): { body: PlainBody; type?: string } {
  if (body instanceof Blob) return { body, type: body.type };
  const isBytes = body instanceof ArrayBuffer || ArrayBuffer.isView(body);
  if (body === null || isBytes || body instanceof ReadableStream) return { body };
  const type = body instanceof URLSearchParams ? "application/x-www-form-urlencoded" : "text/plain";
  return { body: `${body}`, type: `${type};charset=UTF-8` };
}
