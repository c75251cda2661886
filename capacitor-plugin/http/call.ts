// The arguments of fetch, in one shape whichever way they were given.
import { discard } from "./abort.js";

export type Fetch = (input: RequestInfo | URL, init?: RequestInit) => Promise<Response>;

export type Responder = (call: FetchCall) => Promise<Response>;

/**
 * A request on its way. It is not a `Request`, which is slow to make and cannot change
 * its URL without turning its body into a stream.
 */
export interface FetchCall {
  url: URL;
  method: string;
  headers: HeadersInit | undefined;
  body: BodyInit | null;
  /** The caller gave a stream, which fetch never sends twice. Any other stream is only how a Request shows its body. */
  streamed: boolean;
  /** It was made in `pagehide`. */
  unloading?: boolean;
  /** Hears that the Worker is about to run, and gives its `waitUntil`. */
  onRun?(): (work: unknown) => void;
  /** An earlier launch left it in the outbox. */
  replayed?: boolean;
  /** What the local Worker is told of a request that is not fetch's own. To the network it is an ordinary fetch. */
  purpose?: { destination?: RequestDestination; mode?: RequestMode };
  /** The rest of fetch's options. */
  options: RequestInit;
  redirects: number;
}

export function toCall(url: URL, input: RequestInfo | URL, init?: RequestInit): FetchCall {
  if (!init && !(input instanceof Request)) {
    return { url, method: "GET", headers: undefined, body: null, streamed: false, options: {}, redirects: 0 };
  }
  // First, as finding out gives the Request another stream.
  const source = init?.body == null ? input : init;
  const streamed = source instanceof Request ? wasGivenStream(source) : init?.body instanceof ReadableStream;
  const inherited = input instanceof Request ? optionsOf(input) : undefined;
  const given = optionsOf(init);
  const { method = "GET", headers, body, ...options } = { ...inherited, ...given };
  return { url, method, headers, body: body ?? inherited?.body ?? null, streamed, options, redirects: 0 };
}

function wasGivenStream(request: Request): boolean {
  if (request.keepalive || !request.body) return false;
  const probe = request.clone();
  try {
    // Nothing tells directly, but Chromium refuses a stream with "no-cors", and WebKit with keepalive.
    return new Request(probe, { method: "POST", mode: "no-cors", keepalive: true }).body === null;
  } catch {
    discard(probe.body);
    return true;
  }
}

export function isWrite(method: string): boolean {
  return !/^(GET|HEAD|OPTIONS)$/i.test(method);
}

export const REQUEST_FIELDS = [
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

/** The address that the request comes from, which is empty if it names none. */
export function referrerOf({ referrer = "about:client" }: RequestInit): string {
  return referrer === "about:client" ? (globalThis.location?.href ?? "") : referrer;
}

/** One header of a call of fetch, without the cost of copying them all. `name` is in lower case. */
export function headerOf([input, init]: Parameters<Fetch>, name: string): string | null {
  const given = init?.headers ?? (input instanceof Request ? input.headers : undefined);
  if (!given) return null;
  return given instanceof Headers ? given.get(name) : (Reflect.get(given, name) ?? null);
}
