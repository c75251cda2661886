// Requests that leave the device.
import { collect } from "./body.js";
import type { Fetch, FetchCall } from "./call.js";
import { goesNative, sendNatively } from "./capacitor-http.js";
import { labelled } from "./labels.js";

export async function send(fetch: Fetch, call: FetchCall, url = call.url.href): Promise<Response> {
  const { method, headers, options } = call;
  // WebKit cannot upload a stream, and Chromium cannot over HTTP/1.1.
  const body = call.body instanceof ReadableStream ? await collect(call.body, options.signal) : call.body;
  const init = { ...options, method, headers, body };
  const response = await (goesNative(url) ? sendNatively(fetch, url, init) : fetch(url, init));
  return call.redirects ? labelled(response, response.url, true) : response;
}
