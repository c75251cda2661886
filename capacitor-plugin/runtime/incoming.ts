// The request that a Worker is given, with what a browser and Cloudflare would have added on the way.
import { byteLength } from "./body.js";
import { addMissing, fromByteString, toByteString, WorkerHeaders } from "./headers.js";
import { requestFields, WorkerRequest } from "./request.js";

let defaults: WorkerHeaders | undefined;

/** Unlike the page's request, it keeps Cookie and Origin. `url` has been through the URL parser. */
export function incomingRequest(url: string, cf: object, init: RequestInit): WorkerRequest {
  defaults ??= defaultHeaders();
  const own = requestFields({ url, cf }, init);
  const { method, headers } = own;
  if (init.headers) {
    headers.delete("content-length");
    for (const [name, value] of headers) headers.set(name, fromByteString(value));
  }
  addMissing(headers, defaults);

  const body = init.body ?? (method === "POST" || method === "PUT" ? "" : undefined);
  const length = body === undefined ? undefined : byteLength(body);
  if (length !== undefined) headers.set("content-length", `${length}`);
  return WorkerRequest.of(own);
}

function defaultHeaders(): WorkerHeaders {
  const weighted = navigator.languages.slice(0, 9).map((tag, i) => (i ? `${tag};q=0.${10 - i}` : tag));
  return new WorkerHeaders({
    accept: "*/*",
    "accept-encoding": "gzip", // Browsers cannot all decompress Brotli for a script.
    "accept-language": weighted.join(),
    "cf-connecting-ip": "127.0.0.1",
    "user-agent": navigator.userAgent,
  });
}

/**
 * The headers that go on to the network with a request. Those that the browser adds by itself, or that describe
 * the way in, would only cost a CORS preflight or mislead a native client.
 */
export function forwardable(headers: WorkerHeaders): [string, string][] {
  return [...headers]
    .filter(([name, value]) => !WAY_IN.test(name) && value !== defaults?.get(name))
    .map(([name, value]) => [name, toByteString(value)]);
}

const WAY_IN = /^(accept-encoding|content-length|host|referer|sec-fetch-.*)$/;
