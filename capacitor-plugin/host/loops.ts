// A Worker that the app passes shares the page's fetch, so its `fetch(request)` comes back to the host.
// On Cloudflare that call goes on to the origin server, and here it goes on to the network.

import { type Fetch, headerOf, optionsOf, type Responder } from "../http/call.js";
import { moveTo } from "../http/url.js";

/** Holds the URL that the Worker was asked for. A header, as only that survives `new Request(request)`. */
const MARK = "kvwasm-request";

/** A loop that has lost the mark shows as this many requests for one URL, each begun inside the last. */
const MAX_NESTED = 500;

/** Wraps `local`, so that a request which the Worker passes on goes to `network`. */
export function breakLoops(local: Responder, network: Responder, origin: string): Responder {
  const running = new Map<string, number>();

  return async (call) => {
    const url = moveTo(origin, call.url);
    const headers = new Headers(call.headers);
    if (headers.get(MARK) === url) {
      headers.delete(MARK);
      return network({ ...call, headers });
    }
    if ((running.get(url) ?? 0) >= MAX_NESTED) {
      throw new TypeError(
        `The Worker keeps fetching ${url}, which comes back to it. ` +
          "Use fetch(request), or bundle the Worker with `npx kvwasm build`.",
      );
    }
    headers.set(MARK, url);
    const response = local({ ...call, headers });
    await undefined; // Requests that the page makes all at once are not nested.
    running.set(url, (running.get(url) ?? 0) + 1);
    return response.finally(() => {
      const left = (running.get(url) ?? 1) - 1;
      if (left) running.set(url, left);
      else running.delete(url);
    });
  };
}

/** Takes the mark off a request to any other address, where it would cause a CORS preflight. */
export function withoutMark(args: Parameters<Fetch>): Parameters<Fetch> {
  if (headerOf(args, MARK) === null) return args;
  const [input, init] = args;
  const headers = new Headers(init?.headers ?? (input as Request).headers);
  headers.delete(MARK);
  return [input, { ...optionsOf(init), headers, duplex: "half" } as RequestInit];
}
