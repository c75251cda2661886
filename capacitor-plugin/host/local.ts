// One request to the Worker on the device, with the part that a browser would play.

import { abortable, abortableResponse, discard, unlessAborted } from "../http/abort.js";
import { multipart } from "../http/multipart.js";
import { moveTo } from "../http/url.js";
import { incomingRequest } from "../runtime/incoming.js";
import { release } from "../runtime/release.js";
import { invoke, type Worker } from "../runtime/worker.js";
import type { CookieJar } from "./cookies/jar.js";
import type { Responder } from "./router.js";

export interface LocalWorker {
  /** A build in which every route is remote has none. */
  worker: Worker | undefined;
  env: object;
  cookies?: CookieJar;
}

/** Requests wait for `starting`, and fail with it. */
export function localResponder(
  starting: Promise<LocalWorker>,
  { origin, host }: URL,
  waitUntil: (work: unknown) => void,
): Responder {
  return ({ url, method, headers, body, options: { signal, credentials } }) =>
    unlessAborted(signal, async () => {
      const request = incomingRequest(moveTo(origin, url), {
        method,
        headers,
        signal,
        body: body instanceof FormData ? multipart(body) : abortable(signal, body),
      });
      request.headers.set("host", host);
      request.headers.set("origin", origin);
      if (headers) request.headers.delete("cookie");

      const { worker, env, cookies } = await starting;
      const visit = credentials === "omit" ? undefined : await cookies?.visit(url.pathname);
      if (visit?.header) request.headers.set("cookie", visit.header);
      if (signal?.aborted) throw signal.reason; // The caller has been told that it failed, so it must not run.

      const response = await invoke(worker, request, env, waitUntil);
      if (visit && !signal?.aborted && response.headers.has("set-cookie")) await visit.keep(response.headers);
      return forPage(release(response), request.method, signal);
    });
}

function forPage(response: Response, method: string, signal: AbortSignal | null | undefined): Response {
  if (method === "HEAD") {
    discard(response.body);
    return new Response(null, response);
  }
  return signal ? abortableResponse(signal, response) : response;
}
