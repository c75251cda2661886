// A request as the outbox stores it. docs/format.md has the form.
import { type Bytes, join, type PlainBody } from "../../http/body.js";
import { type FetchCall, referrerOf } from "../../http/call.js";
import { partsOf } from "./blobs.js";

interface Stored {
  path: string;
  method: string;
  headers: [string, string][];
  /** In base64. */
  body?: string;
  options: Pick<RequestInit, "credentials" | "mode" | "referrer" | "referrerPolicy">;
}

/** Gives a promise only if the body cannot be read at once. */
export function bytesOf(body: PlainBody): Bytes | null | Promise<Bytes> {
  if (body === null) return null;
  const parts = partsOf(body);
  if (parts)
    return join(parts.map((part) => (typeof part === "string" ? new TextEncoder().encode(part) : part)));
  return new Response(body).arrayBuffer().then((buffer) => new Uint8Array(buffer));
}

/** The body must be what `bytesOf` gave. */
export function encode({ url, method, headers, body, options, purpose }: FetchCall): string {
  const { credentials, referrerPolicy } = options;
  const mode = purpose?.mode ?? options.mode;
  return JSON.stringify({
    path: url.pathname + url.search,
    method,
    headers: [...new Headers(headers)],
    body: body ? btoa(Array.from(body as Bytes, (byte) => String.fromCharCode(byte)).join("")) : undefined,
    options: { credentials, mode, referrer: referrerOf(options), referrerPolicy },
  } satisfies Stored);
}

export function decode(text: string, origin: string): FetchCall {
  const { path, method, headers, body, options }: Stored = JSON.parse(text);
  const bytes = body === undefined ? null : Uint8Array.from(atob(body), (char) => char.charCodeAt(0));
  return {
    url: new URL(origin + path),
    method,
    headers,
    body: bytes,
    options,
    streamed: false,
    redirects: 0,
    replayed: true,
  };
}
