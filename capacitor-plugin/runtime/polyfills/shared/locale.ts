// workerd's language is American English and its zone is UTC, whatever the device's are.

/** An engine turns to the device's language when it knows none in the list, as with `[]` or "default". */
export function orEnglish(locales: Intl.LocalesArgument): string[] {
  return [...Intl.getCanonicalLocales(locales as string[]), "en-US"];
}

/** Formatting options whose default zone is UTC. They are not copied, as inherited ones count. */
export function inUTC(options?: Intl.DateTimeFormatOptions): Intl.DateTimeFormatOptions {
  return Object.create(options ?? null, { timeZone: { value: options?.timeZone ?? "UTC" } });
}
