// One request to the Worker on the device, with the part that a browser and workerd would play.
import { abortable, abortableResponse, discard, unlessAborted } from "./abort.js";
import { moveTo } from "./address.js";
import type { Call } from "./call.js";
import type { CookieJar } from "./cookies.js";
import { release, WorkerRequest } from "./messages.js";
import { multipart } from "./multipart.js";

export interface Worker {
  fetch(request: Request, env: object, ctx: object): unknown;
}

/** Checks a Worker's default export, and gives a `WorkerEntrypoint` class the shape of the other kind. */
export function checkWorker(exported: unknown): Worker {
  if (typeof (exported as Worker | undefined)?.fetch === "function") return exported as Worker;
  if (typeof exported !== "function" || typeof exported.prototype?.fetch !== "function") {
    throw new TypeError("The Worker's default export has no fetch handler.");
  }
  const Entrypoint = exported as new (ctx: object, env: object) => { fetch(request: Request): unknown };
  return { fetch: (request, env, ctx) => new Entrypoint(ctx, env).fetch(request) };
}

interface Setting {
  worker: Promise<Worker | undefined>;
  env: object;
  base: URL;
  cookies: CookieJar | undefined;
  waitUntil(work: unknown): void;
}

/** Returns the function that has the Worker answer a call. */
export function localRunner({ worker, env, base: { origin, host }, cookies, waitUntil }: Setting) {
  return ({ url, method, headers, body, options: { signal, credentials } }: Call): Promise<Response> =>
    unlessAborted(signal, async () => {
      const jar = credentials === "omit" ? undefined : cookies;
      const request = new WorkerRequest(moveTo(origin, url), {
        method,
        headers,
        signal,
        body: body instanceof FormData ? multipart(body) : abortable(signal, body),
      });
      request.headers.set("host", host);
      request.headers.set("origin", origin);
      request.headers.delete("cookie");
      jar?.addTo(request.headers, url.pathname);

      const ctx = { waitUntil, passThroughOnException() {}, props: {} };
      const response = await (await worker)?.fetch(request, env, ctx);
      if (!(response instanceof Response) || response.status === 0) {
        throw new TypeError(`The Worker gave no Response to ${method} ${url.pathname}.`);
      }
      if (!signal?.aborted) jar?.takeFrom(response.headers, url.pathname);
      return forPage(response, request.method, signal);
    });
}

function forPage(response: Response, method: string, signal: AbortSignal | null | undefined): Response {
  if (method === "HEAD") {
    discard(response.body);
    return new Response(null, response);
  }
  return signal ? abortableResponse(signal, response) : release(response);
}
