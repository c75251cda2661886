// The redirects of the local Worker, after https://fetch.spec.whatwg.org/#http-redirect-fetch.
// Those of the network are the browser's business.
import { discard } from "../http/abort.js";
import type { FetchCall, Responder } from "../http/call.js";
import { labelled } from "../http/labels.js";
import { REDIRECT_STATUSES } from "../http/statuses.js";
import { isHTTP, originOf, parseURL } from "../http/url.js";
import type { Claims } from "./claims.js";

const BODY_HEADERS = ["content-encoding", "content-language", "content-location", "content-type"];
const MAX_REDIRECTS = 20;

/** Makes `call` with `run`. If the answer is a redirect, the call that it asks for goes to `next`. */
export async function followRedirects(
  call: FetchCall,
  run: Responder,
  next: Responder,
  claims: Claims,
): Promise<Response> {
  const response = await run(call);
  const { redirect = "follow" } = call.options;

  if (redirect !== "manual" && REDIRECT_STATUSES.includes(response.status)) {
    const location = response.headers.get("location");
    if (location !== null || redirect === "error") {
      discard(response.body);
      if (redirect === "error") throw new TypeError(`${call.url} redirected, but \`redirect\` is "error".`);
      return next(redirected(call, response.status, location ?? "", claims));
    }
  }
  return labelled(response, call.url.href.split("#")[0], call.redirects > 0);
}

function redirected(call: FetchCall, status: number, location: string, claims: Claims): FetchCall {
  const refuse = (why: string) =>
    new TypeError(`Cannot follow the redirect from ${call.url} to ${location}: ${why}.`);
  const url = parseURL(location, call.url);
  const staysHome = url && (claims.owns(url) || originOf(url) === originOf(call.url));
  if (!url || !(staysHome || isHTTP(url))) throw refuse("that is not an HTTP address");
  if (call.redirects === MAX_REDIRECTS) throw refuse(`there have been ${MAX_REDIRECTS} already`);
  if (call.streamed && status !== 303) throw refuse("a streamed body cannot be sent again");

  const next = { ...call, url, headers: new Headers(call.headers), redirects: call.redirects + 1 };
  if (!staysHome) next.headers.delete("authorization");

  const method = call.method.toUpperCase();
  if (status === 303 ? method === "HEAD" : status > 303 || method !== "POST") return next;
  for (const name of BODY_HEADERS) next.headers.delete(name);
  return { ...next, method: "GET", body: null, streamed: false };
}
