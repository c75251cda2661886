// `document.cookie`, which shows the jar's cookies beside the browser's own, and whose cookies reach the Worker.
import { pageStorage } from "../entries.js";
import { type Undo, undoAll, wrapGetter, wrapSetter } from "../transports/patch.js";
import { interceptCookieStore } from "./cookie-store.js";
import type { CookieJar } from "./jar.js";
import { applyFromScript, type Cookie, cookieHeader, cookiesFor, namesIn, setCookieLines } from "./rules.js";

export class DocumentCookies {
  /** The jar's cookies that are not HttpOnly. */
  private readable: Cookie[] = [];
  /** What the page has set, and the jar does not have yet. */
  private readonly unsaved: ((cookies: Cookie[]) => Cookie[])[] = [];
  /** A client reads its XSRF token at once, before the store has opened. So a copy of `readable` is kept here. */
  private readonly copyKey: string;
  /** The browser's own accessor, or that of Capacitor's cookies plugin. */
  private readonly owner = Object.getOwnPropertyDescriptor(document, "cookie")
    ? document
    : Document.prototype;
  private readonly browser = Object.getOwnPropertyDescriptor(this.owner, "cookie");
  /** Most apps have none, and asking Chromium would add a fifth to each request. */
  private browserHasNone = false;

  constructor(
    private readonly jar: CookieJar,
    origin: string,
    private readonly onError: (error: unknown) => void,
  ) {
    this.copyKey = `kvwasm-document-cookies:${origin}`;
  }

  intercept(): Undo {
    const { jar, owner } = this;
    this.readable = this.readCopy();
    jar.onChange = (cookies, isOwnChange) => {
      this.readable = cookies.filter(({ script }) => script);
      if (isOwnChange) this.writeCopy(this.readable);
    };
    const refresh = () => void jar.refresh().catch(this.onError);
    const onStorage = ({ key }: StorageEvent) => key === this.copyKey && refresh();
    addEventListener("storage", onStorage);
    const onCookie = () => this.inBrowser();
    globalThis.cookieStore?.addEventListener("change", onCookie);
    refresh();

    return undoAll([
      wrapGetter(owner, "cookie", (self, found) => (self === document ? this.get() : found())),
      wrapSetter(owner, "cookie", (self, line, found) => {
        // A twin of one of the jar's in the browser would outlast a logout.
        if (self !== document || !this.isInJar(`${line}`)) found(line);
        if (self === document) this.set(`${line}`);
      }),
      interceptCookieStore({
        readable: () =>
          cookiesFor(this.current(), location.pathname).map(({ name, value }) => ({ name, value })),
        set: (line) => this.set(line),
      }),
      () => {
        removeEventListener("storage", onStorage);
        globalThis.cookieStore?.removeEventListener("change", onCookie);
        jar.onChange = () => {};
        this.writeCopy([]); // The next host may be another user's.
      },
    ]);
  }

  /** The Cookie header for a request: the jar's cookies, and the page's that have other names. */
  header(cookies: Cookie[], pathname: string): string {
    const fromJar = cookieHeader(cookies, pathname);
    const fromBrowser = this.browserHasNone ? "" : this.inBrowser();
    if (!fromJar || !fromBrowser) return fromJar || fromBrowser;
    const taken = namesIn(fromJar);
    return [fromJar, ...fromBrowser.split("; ").filter((pair) => !taken.includes(namesIn(pair)[0]))].join(
      "; ",
    );
  }

  /** A cookie that the Worker sets or removes takes the place of the page's. */
  giveWayTo(headers: Headers): void {
    const held = namesIn(this.inBrowser());
    for (const line of setCookieLines(headers)) {
      const [name] = namesIn(line);
      if (!name || !held.includes(name)) continue;
      const path = /;\s*path=[^;]*/i.exec(line)?.[0] ?? "";
      this.browser?.set?.call(
        document,
        `${name}=; Max-Age=0${path}${location.protocol === "https:" ? "; Secure" : ""}`,
      );
    }
  }

  private inBrowser(): string {
    const header = this.browser?.get?.call(document) ?? "";
    // Only a cookieStore tells of those that come from elsewhere, and it does not know of Capacitor's.
    this.browserHasNone = header === "" && this.owner !== document && "cookieStore" in globalThis;
    return header;
  }

  private current(): Cookie[] {
    return this.unsaved.reduce((cookies, edit) => edit(cookies), this.readable);
  }

  private isInJar(line: string): boolean {
    const [name] = namesIn(line);
    return this.current().some((cookie) => cookie.name === name);
  }

  private get(): string {
    this.browserHasNone = false;
    return this.header(this.current(), location.pathname);
  }

  /** The jar takes what the browser does not show: a cookie for another path or, under capacitor://, any. */
  private set(line: string): void {
    const isInBrowser = this.inBrowser().split("; ").includes(line.split(";")[0].trim());
    const { hostname, pathname } = location;
    const edit = (cookies: Cookie[]) => applyFromScript(cookies, line, hostname, pathname);
    if (!this.isInJar(line) && (isInBrowser || edit([]).length === 0)) return;
    const { clears } = this.jar;
    this.unsaved.push((cookies) => (this.jar.clears === clears ? edit(cookies) : cookies));
    const saving = this.jar.change(edit).finally(() => this.unsaved.shift());
    saving.catch(this.onError);
  }

  private readCopy(): Cookie[] {
    try {
      return JSON.parse(pageStorage()?.getItem(this.copyKey) ?? "[]").filter(
        ({ path }: Cookie) => path.length,
      );
    } catch {
      return []; // The jar has them too.
    }
  }

  private writeCopy(cookies: Cookie[]): void {
    try {
      // First, as no copy is better than an old one.
      pageStorage()?.removeItem(this.copyKey);
      if (cookies.length > 0) pageStorage()?.setItem(this.copyKey, JSON.stringify(cookies));
    } catch {
      // There is no room, and the jar has them too.
    }
  }
}
