// workerd's clock is in UTC and its language is American English, whatever the device's are.
import { acceptBaseInstances } from "../shared/extend.js";
import { inUTC, orEnglish } from "../shared/locale.js";

const PageDate = globalThis.Date;

const ISO_DATE = /^[+-]?\d{4,6}(-\d\d){0,2}$/;
const ISO_TIME = /^([+-]?\d{4,6}-\d\d-\d\d)[T ](\d\d:\d\d(:\d\d(\.\d+)?)?)$/i;
const ZONE = /\dZ|\b(Z|GMT|UTC?|[CEMP][DS]T)\b|:\d\d(\.\d+)?\s*([AP]M\s*)?[+-]\d/i;

/** So that a loop which waits for the clock ends. */
const LONGEST_PAUSE_MS = 1000;
let paused: number | undefined;

/**
 * Cloudflare's clock stands still while code runs, and Workers count on it: a TTL
 * that is worked out from `now + 60 s` must not come to 59, which KV refuses.
 */
function now(): number {
  const time = PageDate.now();
  if (paused === undefined) {
    queueMicrotask(() => {
      paused = undefined;
    });
  }
  if (paused === undefined || Math.abs(time - paused) > LONGEST_PAUSE_MS) paused = time;
  return paused;
}

class UTCDate extends PageDate {
  constructor(...args: unknown[]) {
    if (args.length > 1) super(PageDate.UTC(...(args as [number, number])));
    else if (!args.length) super(now());
    else super(typeof args[0] === "string" ? UTCDate.parse(args[0]) : (args[0] as number));
  }

  static override UTC = PageDate.UTC;
  static override now = now;

  static override parse(given: string): number {
    const text = `${given}`.trim();
    if (!text || ISO_DATE.test(text) || ZONE.test(text)) return PageDate.parse(text);
    return PageDate.parse(ISO_TIME.test(text) ? text.replace(ISO_TIME, "$1T$2Z") : `${text} UTC`);
  }

  override getTimezoneOffset(): number {
    return isValid(this) ? 0 : Number.NaN;
  }

  override toDateString(): string {
    return this.toUTCString().replace(/^(\w+), (\d+) (\w+) (\S+).*/, "$1 $3 $2 $4");
  }

  override toTimeString(): string {
    return this.toUTCString().replace(/.* (\S+) GMT$/, "$1 GMT+0000 (Coordinated Universal Time)");
  }

  override toString(): string {
    return isValid(this) ? `${this.toDateString()} ${this.toTimeString()}` : super.toString();
  }
}

function isValid(date: Date): boolean {
  return !Number.isNaN(date.getTime());
}

function override(name: string, value: unknown): void {
  Object.defineProperty(UTCDate.prototype, name, { value, writable: true, configurable: true });
}

for (const name of Object.getOwnPropertyNames(PageDate.prototype)) {
  const method = Reflect.get(PageDate.prototype, name);
  // Some libraries take a class's methods from its own properties.
  if (!Object.getOwnPropertyDescriptor(UTCDate.prototype, name)) override(name, method);
  if (/^[gs]etUTC/.test(name)) override(name.replace("UTC", ""), method);
  if (name.startsWith("toLocale")) {
    override(
      name,
      function (this: UTCDate, locales?: Intl.LocalesArgument, options?: Intl.DateTimeFormatOptions) {
        return method.call(this, orEnglish(locales), inUTC(options));
      },
    );
  }
}

acceptBaseInstances(UTCDate);
Object.defineProperty(UTCDate, "name", { value: "Date" });

/** Without `new`, Date gives the time as text. */
const callable = new Proxy(UTCDate, { apply: () => new UTCDate().toString() });
override("constructor", callable);

export { callable as Date };
