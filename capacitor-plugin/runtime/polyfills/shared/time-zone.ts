/** Formatting options whose default zone is UTC. They are not copied, as inherited ones count. */
export function inUTC(options?: Intl.DateTimeFormatOptions): Intl.DateTimeFormatOptions {
  return Object.create(options ?? null, { timeZone: { value: options?.timeZone ?? "UTC" } });
}
