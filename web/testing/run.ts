import { openFeature } from "../feature.js";
import type { Feature, Implementation, KVNamespace } from "../types.js";

/** A check for each case of a profile. Each is given an empty namespace, and throws to fail. */
export interface Contract<Profile extends Feature = Feature> {
  readonly feature: Profile;
  readonly cases: Record<Profile["cases"][number], (kv: KVNamespace) => Promise<void>>;
}

export interface CaseReport {
  name: string;
  passed: boolean;
  error?: unknown;
}

/**
 * Runs each case on a fresh opening, and always disposes it. The implementation
 * must supply an empty namespace and clean it up: never run this on an app's data.
 */
export async function runContract(implementation: Implementation, contract: Contract): Promise<CaseReport[]> {
  const report: CaseReport[] = [];
  for (const name of contract.feature.cases) {
    const errors: unknown[] = [];
    try {
      const handle = await openFeature(implementation);
      try {
        await contract.cases[name](handle.api);
      } catch (error) {
        errors.push(error);
      }
      await handle.dispose();
    } catch (error) {
      errors.push(error);
    }
    report.push(errors.length > 0 ? { name, passed: false, error: errors[0] } : { name, passed: true });
  }
  return report;
}

/** Throws unless every case passed, naming each that did not. */
export function assertContract(report: readonly CaseReport[]): void {
  if (report.length === 0) throw new Error("The contract ran no cases");
  const failures = report.filter(({ passed }) => !passed).map(({ name, error }) => `\n  ${name}: ${error}`);
  if (failures.length > 0)
    throw new Error(`${failures.length} of ${report.length} cases failed:${failures.join("")}`);
}
