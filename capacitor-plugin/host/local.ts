// One request to the Worker on the device, with the part that a browser would play.
import { abortable, abortableResponse, discard, unlessAborted } from "../http/abort.js";
import type { Responder } from "../http/call.js";
import { multipart } from "../http/multipart.js";
import { moveTo } from "../http/url.js";
import { deviceCf } from "../runtime/cf.js";
import { incomingRequest } from "../runtime/incoming.js";
import { release } from "../runtime/release.js";
import { invoke, type Worker } from "../runtime/worker.js";
import type { Background } from "./background.js";
import { browserHeadersFor } from "./browser-headers.js";
import type { Cookies } from "./cookies/index.js";
import { drainableIn } from "./drainable.js";

export interface LocalWorker {
  /** A build in which every route is remote has none. */
  worker: Worker | undefined;
  env: object;
}

export interface Device {
  base: URL;
  /** Requests wait for it, and fail with it. */
  ready: Promise<LocalWorker>;
  /** The same, before the outbox has been delivered. */
  starting: Promise<LocalWorker>;
  cookies: Cookies;
  background: Background;
}

export function localResponder({ base, ready, starting, cookies, background }: Device): Responder {
  const addBrowserHeaders = browserHeadersFor(base);
  const cf = deviceCf(background.onError);
  const drainable = drainableIn(background);
  return (call) => {
    const { url, method, headers, body } = call;
    const { signal, credentials } = call.options;

    async function run(): Promise<Response> {
      const request = incomingRequest(moveTo(base.origin, url), cf, {
        method,
        headers,
        signal,
        body: body instanceof FormData ? multipart(body) : abortable(signal, body),
      });
      addBrowserHeaders(request.headers, call);

      const { worker, env } = await (call.replayed ? starting : ready);
      const visit = credentials === "omit" ? undefined : await cookies.visit(url.pathname);
      if (visit?.header) request.headers.set("cookie", visit.header);
      if (signal?.aborted) throw signal.reason; // The caller has been told that it failed, so it must not run.

      const response = await invoke(worker, request, env, call.onRun?.() ?? background.waitUntil);
      if (visit && !signal?.aborted && response.headers.has("set-cookie")) await visit.keep(response.headers);
      if (request.method === "HEAD") return withoutBody(release(response));
      return drainable(release(response));
    }

    if (!signal) return run();
    // The Worker goes on after an abort, and may still write.
    return unlessAborted(signal, async () => abortableResponse(signal, await background.during(run())));
  };
}

function withoutBody(response: Response): Response {
  discard(response.body);
  return new Response(null, response);
}
