// The headers that a browser adds to a request for its own origin, which is how the local Worker sees the app.
import { type FetchCall, referrerOf } from "../http/call.js";
import { moveTo, parseURL } from "../http/url.js";

/** Neither engine tells a script its own. These leave out formats that the oldest WebViews cannot show. */
const acceptImage = () =>
  navigator.userAgent.includes("Chrome/")
    ? "image/avif,image/webp,image/apng,image/svg+xml,image/*,*/*;q=0.8"
    : "image/webp,image/png,image/svg+xml,image/*;q=0.8,*/*;q=0.5";

export function addBrowserHeaders(headers: Headers, call: FetchCall, { origin, host }: URL): void {
  const { options } = call;
  const { destination, mode = options.mode ?? "cors" } = call.purpose ?? {};
  headers.set("host", host);
  headers.set("origin", origin);
  headers.set("sec-fetch-dest", destination || "empty");
  headers.set("sec-fetch-mode", mode);
  headers.set("sec-fetch-site", "same-origin");
  if (destination === "image") headers.set("accept", acceptImage());

  const referer = refererOf(options, origin);
  if (referer) headers.set("referer", referer);
  else headers.delete("referer");

  if (!options.cache || options.cache === "default" || headers.has("cache-control")) return;
  if (options.cache === "no-cache") headers.set("cache-control", "max-age=0");
  if (options.cache === "no-store" || options.cache === "reload") {
    headers.set("cache-control", "no-cache");
    headers.set("pragma", "no-cache");
  }
}

/** Parsing an address is slow, and most requests come from the same one. */
let last: { address: string; url: URL | undefined } | undefined;

function refererOf(options: RequestInit, origin: string): string | undefined {
  const address = referrerOf(options);
  if (address === "") return undefined;
  const policy = options.referrerPolicy || pagePolicy();
  if (policy === "no-referrer") return undefined;
  if (last?.address !== address) last = { address, url: parseURL(address, globalThis.location?.href) };
  const isWhole = policy !== "origin" && policy !== "strict-origin" && last.url?.pathname.startsWith("/");
  return isWhole && last.url ? moveTo(origin, last.url) : `${origin}/`;
}

function pagePolicy(): string | undefined {
  return globalThis.document?.head?.querySelector<HTMLMetaElement>('meta[name="referrer"]')?.content;
}
