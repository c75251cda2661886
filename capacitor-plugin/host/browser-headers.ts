// The headers that a browser adds to a request for its own origin, which is how the local Worker sees the app.
import { type FetchCall, referrerOf } from "../http/call.js";
import { moveTo, parseURL } from "../http/url.js";
import { addMissing, WorkerHeaders } from "../runtime/headers.js";

/** A script may not set these. */
const FORBIDDEN = [
  "cookie",
  "host",
  "origin",
  "referer",
  "sec-fetch-dest",
  "sec-fetch-mode",
  "sec-fetch-site",
];

/** All that the headers depend on. */
interface Circumstances {
  destination: string;
  mode: string;
  cache: string | undefined;
  referrer: string;
  policy: string | undefined;
}

export function browserHeadersFor(base: URL): (headers: WorkerHeaders, call: FetchCall) => void {
  // Making them is slow, and most requests are like the last.
  let last: { key: string; headers: WorkerHeaders } | undefined;

  return (headers, { headers: given, options, purpose }) => {
    const now: Circumstances = {
      destination: purpose?.destination || "empty",
      mode: purpose?.mode ?? options.mode ?? "cors",
      cache: options.cache,
      referrer: referrerOf(options),
      policy: options.referrerPolicy || pagePolicy(),
    };
    const key = Object.values(now).join(" ");
    if (last?.key !== key) last = { key, headers: headersIn(now, base) };
    if (given) for (const name of FORBIDDEN) headers.delete(name);
    if (now.destination === "image") headers.set("accept", acceptImage());
    addMissing(headers, last.headers);
  };
}

function headersIn(circumstances: Circumstances, { origin, host }: URL): WorkerHeaders {
  const { destination, mode, cache } = circumstances;
  const referer = refererOf(circumstances, origin);
  return new WorkerHeaders({
    host,
    origin,
    "sec-fetch-dest": destination,
    "sec-fetch-mode": mode,
    "sec-fetch-site": "same-origin",
    ...(referer && { referer }),
    ...(cache === "no-cache" && { "cache-control": "max-age=0" }),
    ...((cache === "no-store" || cache === "reload") && { "cache-control": "no-cache", pragma: "no-cache" }),
  });
}

function refererOf({ referrer, policy }: Circumstances, origin: string): string | undefined {
  if (referrer === "" || policy === "no-referrer") return undefined;
  const url = parseURL(referrer, globalThis.location?.href);
  const isWhole = url?.pathname.startsWith("/") && policy !== "origin" && policy !== "strict-origin";
  return url && isWhole ? moveTo(origin, url) : `${origin}/`;
}

function pagePolicy(): string | undefined {
  return globalThis.document?.head?.querySelector<HTMLMetaElement>('meta[name="referrer"]')?.content;
}

/** Neither engine tells a script its own. These leave out formats that the oldest WebViews cannot show. */
function acceptImage(): string {
  return navigator.userAgent.includes("Chrome/")
    ? "image/avif,image/webp,image/apng,image/svg+xml,image/*,*/*;q=0.8"
    : "image/webp,image/png,image/svg+xml,image/*;q=0.8,*/*;q=0.5";
}
