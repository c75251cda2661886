// The fetch of Worker code. It goes to the network, and never back into the host.
import { type Fetch, toCall } from "../http/call.js";
import { send } from "../http/send.js";
import { NULL_BODY_STATUSES } from "../http/statuses.js";
import { forwardable } from "./incoming.js";
import { fields } from "./message.js";
import { WorkerRequest } from "./request.js";
import { WorkerResponse } from "./response.js";
import { toByteChunks } from "./send-stream.js";
import { unavailable } from "./unavailable.js";

export function outboundFetch(network: Fetch) {
  return async (...args: ConstructorParameters<typeof WorkerRequest>): Promise<WorkerResponse> => {
    const { url, method, headers, body, redirect, signal, cache } = new WorkerRequest(...args);
    const init = {
      method,
      headers: forwardable(headers),
      body: body && toByteChunks(body),
      redirect,
      signal,
      cache,
    };
    // A Worker does not have the WebView's cookies.
    const fetched = await send(network, toCall(new URL(url), url, { ...init, credentials: "omit" }));
    if (fetched.type === "opaqueredirect") throw unavailable('Reading a redirect with `redirect: "manual"`');

    const response = new WorkerResponse(
      NULL_BODY_STATUSES.includes(fetched.status) ? null : fetched.body,
      fetched,
    );
    response[fields].fetched = fetched;
    return response;
  };
}
