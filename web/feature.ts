import type { Feature, Handle, Implementation } from "./types.js";

/** The platform lacks something that an implementation needs. */
export class FeatureUnavailable extends Error {
  // Spelt out, as a minifier renames the class.
  override readonly name = "FeatureUnavailable";
}

const textCases = ["missing", "roundtrip", "overwrite", "empty", "delete", "deleteMissing"] as const;

/** Text values only: get, put and delete. */
export const kvTextFeature = { id: "kv.text.v1", cases: textCases } as const satisfies Feature;

/** The whole binding. */
export const kvFeature = {
  id: "kv.local.v1",
  cases: [
    ...textCases,
    "readModes",
    "binary",
    "stream",
    "metadata",
    "missingMetadata",
    "bulk",
    "bulkMetadata",
    "list",
    "expiration",
    "invalidJson",
    "unicodeKeys",
    "unicodeValues",
  ],
} as const satisfies Feature;

/** Opens an implementation, such as `new LocalStorageKV("settings")`. */
export async function openFeature<Opened extends Handle>(
  implementation: Implementation<Opened>,
): Promise<Opened> {
  if (typeof implementation?.open !== "function") {
    throw new TypeError('openFeature needs an implementation, such as new LocalStorageKV("name")');
  }
  return implementation.open();
}
