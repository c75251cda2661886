// Which cookies a browser keeps and sends, after RFC 6265bis. These never leave the device,
// so Secure and SameSite only decide whether one is accepted.
import { parseSetCookie, type Cookie as SetCookie, splitCookiesString } from "set-cookie-parser";

/** A jar is stored as a JSON array of these, oldest first. */
export interface Cookie {
  name: string;
  value: string;
  path: string;
  /** Milliseconds since the epoch. */
  expires?: number;
  /** It is not HttpOnly. A jar that does not say so keeps a cookie from scripts. */
  script?: true;
}

const MAX_COOKIE_BYTES = 4096;
const MAX_PATH_BYTES = 1024;
const MAX_COOKIES = 180;
const MAX_LIFE_MS = 400 * 24 * 60 * 60 * 1000;

/** Those that a path gets, in the order in which they are sent. */
export function cookiesFor(cookies: Cookie[], pathname: string): Cookie[] {
  return cookies
    .filter(({ path }) => pathname === path || pathname.startsWith(path.endsWith("/") ? path : `${path}/`))
    .filter(isLive)
    .sort((a, b) => b.path.length - a.path.length);
}

/** The Cookie header for a request, which is empty if there is nothing to send. */
export function cookieHeader(cookies: Cookie[], pathname: string): string {
  return cookiesFor(cookies, pathname)
    .map(({ name, value }) => (name ? `${name}=${value}` : value))
    .join("; ");
}

/** The names in a Cookie header. That of a Set-Cookie line comes first. */
export function namesIn(header: string): string[] {
  return header.split(";").map((pair) => pair.slice(0, Math.max(0, pair.indexOf("="))).trim());
}

export function setCookieLines(headers: Headers): string[] {
  // Before iOS 17 there is only the joined form.
  return headers.getSetCookie?.() ?? splitCookiesString(headers.get("set-cookie") ?? "");
}

/** Returns the cookies after a response. Those that it leaves alone are the same objects. */
export function applySetCookie(
  before: Cookie[],
  lines: string[],
  hostname: string,
  pathname: string,
): Cookie[] {
  return merge(before, accepted(lines, hostname, pathname));
}

/** The same for `document.cookie = line`, which can neither set an HttpOnly cookie nor replace one. */
export function applyFromScript(
  before: Cookie[],
  line: string,
  hostname: string,
  pathname: string,
): Cookie[] {
  const mayReplace = (cookie: Cookie) => before.every((old) => old.script || !isSame(old, cookie));
  return merge(
    before,
    accepted([line], hostname, pathname).filter((cookie) => cookie.script && mayReplace(cookie)),
  );
}

function accepted(lines: string[], hostname: string, pathname: string): Cookie[] {
  return parseSetCookie(lines, { decodeValues: false })
    .filter((set) => isWellFormed(set) && suitsDomain(set, hostname) && isSecureEnough(set))
    .map((set) => ({
      name: set.name,
      value: set.value,
      path: pathOf(set, pathname),
      expires: expiryOf(set),
      script: !set.httpOnly || undefined,
    }));
}

function merge(before: Cookie[], added: Cookie[]): Cookie[] {
  const cookies = [...before];
  for (const cookie of added) {
    const old = cookies.findIndex((old) => isSame(old, cookie));
    cookies[old < 0 ? cookies.length : old] = cookie;
  }
  return cookies.filter(isLive).slice(-MAX_COOKIES);
}

function isSame(a: Cookie, b: Cookie): boolean {
  return a.name === b.name && a.path === b.path;
}

function isLive({ expires }: Cookie): boolean {
  return (expires ?? Infinity) > Date.now();
}

function pathOf({ path }: SetCookie, pathname: string): string {
  if (path?.startsWith("/") && path.length <= MAX_PATH_BYTES) return path;
  return pathname.slice(0, pathname.lastIndexOf("/")) || "/";
}

function expiryOf({ maxAge, expires }: SetCookie): number | undefined {
  const time = maxAge === undefined ? expires?.getTime() : Date.now() + maxAge * 1000;
  return time && Math.min(time, Date.now() + MAX_LIFE_MS);
}

// A header holds one byte in each character. Of the control characters, only the tab is allowed.
function isWellFormed({ name, value }: SetCookie): boolean {
  return name.length + value.length <= MAX_COOKIE_BYTES && !/[^\t -~\x80-\uffff]/.test(name + value);
}

/** Top-level domains and Cloudflare's own. The whole Public Suffix List would outweigh the host. */
const PUBLIC_SUFFIX = /^([^.]+|workers\.dev|pages\.dev)$/;

function suitsDomain(set: SetCookie, hostname: string): boolean {
  const domain = set.domain?.toLowerCase().replace(/^\./, "");
  if (!domain || domain === hostname) return true;
  return hostname.endsWith(`.${domain}`) && !PUBLIC_SUFFIX.test(domain) && !/^[\d.]+$/.test(hostname);
}

function isSecureEnough({
  name,
  value,
  secure,
  httpOnly,
  domain,
  path,
  sameSite,
  partitioned,
}: SetCookie): boolean {
  const prefixed = /^__(secure|host|http)-/i;
  if (!name && prefixed.test(value)) return false;
  if (/^__host-/i.test(name) && (domain || path !== "/")) return false;
  if (/^__(host-)?http-/i.test(name) && !httpOnly) return false;
  return secure || !(prefixed.test(name) || partitioned || sameSite?.toLowerCase() === "none");
}
