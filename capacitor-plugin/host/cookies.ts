// The local Worker's cookies, after RFC 6265. They never leave the device, so Secure and SameSite have no say.
import { parseSetCookie } from "set-cookie-parser";

interface Cookie {
  name: string;
  value: string;
  path: string;
  /** Milliseconds since the epoch. */
  expires?: number;
}

/** It reads localStorage at each use, so tabs agree and `localStorage.clear()` signs out. */
export class CookieJar {
  private readonly key: string;

  constructor(private readonly base: URL) {
    this.key = `kvwasm-cookies:${base.origin}`;
  }

  addTo(headers: Headers, pathname: string): void {
    const pairs = this.read()
      .filter(({ path }) => pathname === path || pathname.startsWith(path.endsWith("/") ? path : `${path}/`))
      .sort((a, b) => b.path.length - a.path.length)
      .map(({ name, value }) => (name ? `${name}=${value}` : value));
    if (pairs.length) headers.set("cookie", pairs.join("; "));
  }

  takeFrom(headers: Headers, pathname: string): void {
    const joined = headers.get("set-cookie");
    if (!joined) return;
    const cookies = this.read();
    // Before iOS 17 there is only the joined form, which the parser splits.
    for (const set of parseSetCookie(headers.getSetCookie?.() ?? joined, { decodeValues: false })) {
      if (set.domain && !`.${this.base.hostname}`.endsWith(set.domain.toLowerCase().replace(/^\.?/, ".")))
        continue;
      const path = set.path?.startsWith("/") ? set.path : pathname.slice(0, pathname.lastIndexOf("/")) || "/";
      const expires = set.maxAge === undefined ? set.expires?.getTime() : Date.now() + set.maxAge * 1000;
      const old = cookies.findIndex((cookie) => cookie.name === set.name && cookie.path === path);
      cookies[old < 0 ? cookies.length : old] = { name: set.name, value: set.value, path, expires };
    }
    this.write(cookies.filter(isLive));
  }

  private read(): Cookie[] {
    const stored = localStorage.getItem(this.key);
    try {
      return stored ? JSON.parse(stored).filter(isLive) : [];
    } catch {
      return []; // A damaged jar signs the user out, which beats failing every request.
    }
  }

  private write(cookies: Cookie[]): void {
    if (cookies.length) localStorage.setItem(this.key, JSON.stringify(cookies));
    else localStorage.removeItem(this.key);
  }
}

function isLive({ expires }: Cookie): boolean {
  return (expires ?? Infinity) > Date.now();
}
