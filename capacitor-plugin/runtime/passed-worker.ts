// A Worker that the app passes runs with the page's classes, whose `new Request(request)` and
// `fetch(request)` take only a request of the browser's own.
import { readForm } from "./form-data.js";
import { WorkerHeaders } from "./headers.js";
import { forwardable } from "./incoming.js";
import { fields } from "./message.js";
import type { WorkerRequest } from "./request.js";
import { checkWorker, type Worker } from "./worker.js";

export function passedWorker(exported: unknown): Worker {
  const worker = checkWorker<Request>(exported);
  return {
    ...worker,
    fetch: async (request, env, ctx) => worker.fetch(await toPageRequest(request), env, ctx),
  };
}

async function toPageRequest(request: WorkerRequest): Promise<Request> {
  const { url, method, headers, holder, signal, cf } = request[fields];
  // Browsers cannot upload a stream, so a body that was none stays none.
  const body = holder && headers.has("content-length") ? await holder.arrayBuffer() : holder?.body;
  const init = { method, headers: forwardable(headers), body, signal, duplex: "half" };
  return showing(new Request(url, init), headers, cf);
}

function showing(request: Request, headers: WorkerHeaders, cf: object | undefined): Request {
  const clone = () => showing(Request.prototype.clone.call(request), new WorkerHeaders(headers), cf);
  return Object.defineProperties(request, {
    headers: { value: headers, configurable: true },
    cf: { value: cf, configurable: true },
    formData: { value: () => readForm(request), configurable: true, writable: true },
    clone: { value: clone, configurable: true, writable: true },
  });
}
