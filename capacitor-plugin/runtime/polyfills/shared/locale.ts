// workerd's language is American English and its zone is UTC, whatever the device's are.

const ENGLISH = "en-US";
let lastKnown: unknown = ENGLISH;

/**
 * An engine turns to the device's language when it knows none that is asked for, as with `[]` or "default".
 * It caches its work only for a single string, and a sort calls this for each comparison.
 */
export function orEnglish(locales: Intl.LocalesArgument): string | string[] {
  if (locales === undefined) return ENGLISH;
  if (locales === lastKnown) return locales as string;
  const known = globalThis.Intl.DateTimeFormat.supportedLocalesOf(locales);
  if (known[0] === locales) lastKnown = locales;
  return known.length === 0 ? ENGLISH : [...known, ENGLISH];
}

/** Formatting options whose default zone is UTC. They are not copied, as inherited ones count. */
export function inUTC(options?: Intl.DateTimeFormatOptions): Intl.DateTimeFormatOptions {
  return Object.create(options ?? null, { timeZone: { value: options?.timeZone ?? "UTC" } });
}
