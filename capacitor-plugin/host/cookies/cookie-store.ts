// `cookieStore`, which axios prefers to `document.cookie`.
import { type Undo, undoAll, wrap } from "../transports/patch.js";

interface Page {
  /** The jar's cookies that a script on this page may read. */
  readable(): CookieListItem[];
  /** Hears of a cookie that a script has set in the browser. */
  set(line: string): void;
}

type Query = string | CookieStoreGetOptions | undefined;

export function interceptCookieStore(page: Page): Undo {
  if (!globalThis.CookieStore) return () => {};
  const { prototype } = CookieStore;

  function inJar(query: Query): CookieListItem[] {
    const wanted = typeof query === "string" ? query : query?.name;
    return page.readable().filter(({ name }) => wanted === undefined || name === wanted);
  }

  return undoAll([
    wrap(
      prototype,
      "get",
      (found) =>
        async function (this: CookieStore, query?: Query) {
          return inJar(query)[0] ?? found.call(this, query as CookieStoreGetOptions);
        },
    ),
    wrap(
      prototype,
      "getAll",
      (found) =>
        async function (this: CookieStore, query?: Query) {
          const others = await found.call(this, query as CookieStoreGetOptions);
          const ours = inJar(query);
          return [...ours, ...others.filter(({ name }) => ours.every((cookie) => cookie.name !== name))];
        },
    ),
    wrap(
      prototype,
      "set",
      (found) =>
        async function (this: CookieStore, ...args: [string | CookieInit, string?]) {
          await Reflect.apply(found, this, args);
          const [given, value = ""] = args;
          page.set(toLine(typeof given === "string" ? { name: given, value } : given));
        },
    ),
    wrap(
      prototype,
      "delete",
      (found) =>
        async function (this: CookieStore, given: string | CookieStoreDeleteOptions) {
          await Reflect.apply(found, this, [given]);
          page.set(
            toLine({ ...(typeof given === "string" ? { name: given } : given), value: "", expires: 1 }),
          );
        },
    ),
  ]);
}

function toLine({ name, value, path = "/", expires }: CookieInit): string {
  const line = `${name}=${value}; Secure; Path=${path}`;
  return expires ? `${line}; Expires=${new Date(expires).toUTCString()}` : line;
}
