// The cookies of one host: its jar and, in a page, `document.cookie`.
import type { Storages } from "../entries.js";
import type { Undo } from "../transports/patch.js";
import { DocumentCookies } from "./document.js";
import { CookieJar } from "./jar.js";
import { cookieHeader } from "./rules.js";

export class Cookies {
  readonly jar: CookieJar;
  private readonly page: DocumentCookies | undefined;

  constructor(found: Promise<Storages>, base: URL, onError: (error: unknown) => void) {
    this.jar = new CookieJar(found, base, onError);
    this.page = globalThis.document && new DocumentCookies(this.jar, base.origin, onError);
  }

  intercept(): Undo {
    return this.page?.intercept() ?? (() => {});
  }

  /** Gives a request its Cookie header, and a function that stores what the response sets. */
  async visit(pathname: string) {
    const { page } = this;
    const { cookies, keep } = await this.jar.visit(pathname);
    return {
      header: page ? page.header(cookies, pathname) : cookieHeader(cookies, pathname),
      keep(headers: Headers): Promise<void> {
        page?.giveWayTo(headers);
        return keep(headers);
      },
    };
  }
}
