// What a Worker's compatibility date and flags turn on in workerd, as far as the device follows it.

export function compatibilityOf(date: string, flags: string[]) {
  /** A flag is on if it is listed, or from its date on unless its opposite is. */
  const isOn = (flag: string, from: string, opposite = `no_${flag}`) =>
    flags.includes(flag) || (date >= from && !flags.includes(opposite));
  return {
    node: isOn("nodejs_compat", "2026-08-04") || isOn("nodejs_compat_v2", "2026-08-04"),
    nodeVersion: isOn("nodejs_process_version_24", "2026-11-24") ? "24.22.2" : "22.23.4",
    populateProcessEnv: isOn(
      "nodejs_compat_populate_process_env",
      "2025-04-01",
      "nodejs_compat_do_not_populate_process_env",
    ),
    importMeta: isOn("new_module_registry", "2026-11-17", "legacy_module_registry"),
    temporal: isOn("temporal", "2026-12-01"),
  };
}

export type Compatibility = ReturnType<typeof compatibilityOf>;

/** For a Worker with no Wrangler file. */
export const LATEST = compatibilityOf("9999-12-31", []);
