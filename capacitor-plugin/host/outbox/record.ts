// A request as the outbox stores it. docs/format.md has the form.
import { fromBase64, toBase64 } from "../../http/base64.js";
import type { Bytes } from "../../http/body.js";
import { type FetchCall, referrerOf } from "../../http/call.js";

interface Stored {
  path: string;
  method: string;
  headers: [string, string][];
  /** In base64. */
  body?: string;
  options: Pick<RequestInit, "credentials" | "mode" | "referrer" | "referrerPolicy">;
}

/** The body must be bytes. */
export function encode({ url, method, headers, body, options, purpose }: FetchCall): string {
  const { credentials, referrerPolicy } = options;
  const mode = purpose?.mode ?? options.mode;
  return JSON.stringify({
    path: url.pathname + url.search,
    method,
    headers: [...new Headers(headers)],
    body: body ? toBase64(body as Bytes) : undefined,
    options: { credentials, mode, referrer: referrerOf(options), referrerPolicy },
  } satisfies Stored);
}

export function decode(text: string, origin: string): FetchCall {
  const { path, method, headers, body, options }: Stored = JSON.parse(text);
  return {
    url: new URL(origin + path),
    method,
    headers,
    body: body === undefined ? null : fromBase64(body),
    options,
    streamed: false,
    redirects: 0,
    replayed: true,
  };
}
