// What get, getWithMetadata and list resolve to, whichever store has answered.
import { type Get, type Many, type Page, TYPES } from "../wasm/types.js";

export const missing = (withMetadata: boolean) =>
  withMetadata ? { value: null, metadata: null, cacheStatus: null } : null;

/** `metadata` is JSON, "" if the key has none, and undefined if it was not asked for. */
export const found = (value: unknown, metadata: string | undefined) =>
  metadata === undefined ? value : { value, metadata: JSON.parse(metadata || "null"), cacheStatus: null };

export function parse(key: string, json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new SyntaxError(`the value of key ${JSON.stringify(key)} is not JSON: ${(error as Error).message}`);
  }
}

export function toMap(keys: string[], many: Many, get: Get, withMetadata: boolean): Map<string, unknown> {
  const metadata = withMetadata ? many.metadata() : undefined;
  const results = new Map<string, unknown>();
  many.values.forEach((text, i) => {
    const value = text !== null && TYPES[get.type] === "json" ? parse(keys[i], text) : text;
    results.set(keys[i], text !== null && metadata ? { value, metadata: metadata[i] } : value);
  });
  return results;
}

export const toListResult = ({ keys, cursor }: Page) =>
  cursor
    ? { keys, list_complete: false, cursor, cacheStatus: null }
    : { keys, list_complete: true, cacheStatus: null };
