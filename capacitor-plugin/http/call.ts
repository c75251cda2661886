// The arguments of fetch, in one shape whichever way they were given.

export type Fetch = (input: RequestInfo | URL, init?: RequestInit) => Promise<Response>;

/**
 * A request on its way. It is not a `Request`, which is slow to make and cannot change
 * its URL without turning its body into a stream.
 */
export interface FetchCall {
  url: URL;
  method: string;
  headers: HeadersInit | undefined;
  body: BodyInit | null;
  /** The caller gave a stream, which fetch never sends twice. */
  streamed: boolean;
  /** The rest of fetch's options. */
  options: RequestInit;
  redirects: number;
}

export function toCall(url: URL, input: RequestInfo | URL, init?: RequestInit): FetchCall {
  if (!init && !(input instanceof Request)) {
    return { url, method: "GET", headers: undefined, body: null, streamed: false, options: {}, redirects: 0 };
  }
  const inherited = input instanceof Request ? optionsOf(input) : undefined;
  const given = optionsOf(init);
  const { method = "GET", headers, body, ...options } = { ...inherited, ...given };
  return {
    url,
    method,
    headers,
    body: body ?? inherited?.body ?? null,
    streamed: init?.body instanceof ReadableStream && !(init instanceof Request),
    options,
    redirects: 0,
  };
}

const REQUEST_FIELDS = [
  "method",
  "headers",
  "body",
  "signal",
  "redirect",
  "credentials",
  "cache",
  "mode",
  "integrity",
  "keepalive",
  "referrer",
  "referrerPolicy",
] as const;

/** The options that are set, as a plain object. A `Request` may stand in for them. */
export function optionsOf(init: RequestInit | undefined): RequestInit {
  if (!init) return {};
  if (init instanceof Request && init.body === undefined && !["GET", "HEAD"].includes(init.method)) {
    throw new TypeError("This browser has no Request.body, so the body of a Request cannot be passed on.");
  }
  const options: Record<string, unknown> = {};
  for (const name of init instanceof Request ? REQUEST_FIELDS : Object.keys(init)) {
    const value = Reflect.get(init, name);
    if (value !== undefined) options[name] = value;
  }
  return options;
}
