// The local Worker's cookies. They are read at each request, so tabs agree and `kv.clear()` signs out.
import { type Entries, inLocalStorage, type Storages } from "../entries.js";
import { applySetCookie, type Cookie, setCookieLines } from "./rules.js";

/** The jar's part in one request. */
interface Visit {
  cookies: Cookie[];
  /** Stores the cookies that the response sets. It rejects only if the jar cannot be read. */
  keep(headers: Headers): Promise<void>;
}

export class CookieJar {
  /** Hears what the jar holds whenever that changes. `isOwnChange` is false for what another tab did. */
  onChange: (cookies: Cookie[], isOwnChange: boolean) => void = () => {};
  /** How often this page has cleared the namespace. */
  clears = 0;

  private readonly name: string;
  private entries: Entries = inLocalStorage;
  /** What was last read or written. At first that is not known. */
  private stored: { text: string | null; cookies: Cookie[] } | undefined;
  /** How often the jar has been emptied other than by the Worker. */
  private logouts = 0;
  private lastTask: Promise<unknown>;

  /** Nothing happens until `found` has resolved. */
  constructor(
    found: Promise<Storages>,
    private readonly base: URL,
    private readonly onError: (error: unknown) => void,
  ) {
    this.name = `cookies:${base.origin}`;
    this.lastTask = found.then((storages) => this.open(storages).catch(onError));
  }

  /** Moves in a jar that was stored elsewhere. */
  private async open({ current, earlier }: Storages): Promise<void> {
    this.entries = current;
    for (const from of earlier) {
      const text = await from.get(this.name);
      if (text === null) continue;
      // First, as that makes room, and a jar that stayed behind would become the next user's.
      await from.delete(this.name);
      if (this.logouts === 0) await current.put(this.name, text);
      return;
    }
  }

  visit(pathname: string): Promise<Visit> {
    return this.inOrder(async () => {
      const cookies = await this.read();
      const { logouts } = this;
      const update = async (headers: Headers) => {
        const before = await this.read();
        // A response to the last user must not sign them in again.
        if (this.logouts !== logouts) return;
        const after = applySetCookie(before, setCookieLines(headers), this.base.hostname, pathname);
        await this.replace(before, after).catch(this.onError);
      };
      return { cookies, keep: (headers) => this.inOrder(() => update(headers)) };
    });
  }

  change(edit: (cookies: Cookie[]) => Cookie[]): Promise<void> {
    const { clears } = this;
    return this.inOrder(async () => {
      const before = await this.read();
      if (this.clears === clears) await this.replace(before, edit(before));
    });
  }

  /** Finds out what another tab, or an earlier launch, has stored. */
  refresh(): Promise<unknown> {
    return this.inOrder(() => this.read());
  }

  clear(): Promise<void> {
    return this.inOrder(() => {
      this.logouts++;
      return this.write([]);
    });
  }

  /** The namespace is being cleared, and the jar with it. */
  onClear(): void {
    this.clears++;
    this.logouts++;
    this.remember(null, [], true);
  }

  /** One task at a time, or two responses would overwrite each other's cookies. */
  private inOrder<T>(task: () => Promise<T>): Promise<T> {
    const result = this.lastTask.then(task, task);
    this.lastTask = result;
    return result;
  }

  /** A failure may pass, so it rejects. Damage will not, so it signs the user out rather than fail every request. */
  private async read(): Promise<Cookie[]> {
    const { logouts } = this;
    const text = await this.entries.get(this.name).catch((cause) => {
      if (cause?.code === "ERR_DAMAGED") return "";
      throw new TypeError(`The Worker's cookies could not be read: ${cause?.message ?? cause}`, { cause });
    });
    if (this.logouts !== logouts) return [];
    if (text === this.stored?.text) return this.stored.cookies;
    if (text === null && this.stored) this.logouts++;
    return this.remember(text, text === null ? [] : this.parse(text), !this.stored);
  }

  private parse(text: string): Cookie[] {
    try {
      return JSON.parse(text).filter((cookie: Cookie) => typeof cookie.path === "string");
    } catch {
      this.onError(new Error("The Worker's cookies were damaged, and are lost."));
      return [];
    }
  }

  private async replace(before: Cookie[], after: Cookie[]): Promise<void> {
    try {
      await this.write(after);
    } catch (cause) {
      // What the Worker removed or replaced must go even so, and only deleting is sure to work.
      const untouched = before.filter((cookie) => after.includes(cookie));
      if (untouched.length < before.length) {
        await this.write([]);
        await this.write(untouched).catch(() => {});
      }
      throw new Error(`The Worker's cookies could not be stored: ${cause}`, { cause });
    }
  }

  private async write(cookies: Cookie[]): Promise<void> {
    const { logouts, entries, name } = this;
    const text = cookies.length ? JSON.stringify(cookies) : null;
    await (text ? entries.put(name, text) : entries.delete(name));
    if (this.logouts === logouts) this.remember(text, cookies, true);
  }

  private remember(text: string | null, cookies: Cookie[], isOwnChange: boolean): Cookie[] {
    this.stored = { text, cookies };
    this.onChange(cookies, isOwnChange);
    return cookies;
  }
}
