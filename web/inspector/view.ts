import type { KVHandle } from "../types.js";
import { asText } from "./format.js";

/** One screen of the inspector. */
export interface View {
  element: HTMLElement;
  /** What takes the keyboard when the screen opens. */
  start: HTMLElement;
  /** Shows the store as it is now. */
  refresh?(): Promise<void>;
  /** Called every second, to count down. */
  tick?(): void;
  /** What Escape does. */
  leave?(): void;
}

/** What a screen may ask of the inspector. */
export interface Context {
  kv: KVHandle;
  showKeys(): void;
  showKey(key: string): void;
  /** With no record, the editor adds a key. */
  edit(record?: StoredKey): void;
  say(message: string): void;
  /** Runs something that the user asked for, and shows the message of any failure. */
  attempt(action: () => Promise<unknown>): Promise<void>;
}

export interface StoredKey {
  key: string;
  bytes: Uint8Array;
  /** Undefined unless the bytes are UTF-8. */
  text?: string;
  metadata: unknown;
  expiration?: number;
}

export async function readKey({ api }: KVHandle, key: string): Promise<StoredKey | undefined> {
  // Only a list tells the expiry. A key sorts first among those that start with it.
  const [{ value, metadata }, { keys }] = await Promise.all([
    api.getWithMetadata(key, "arrayBuffer"),
    api.list({ prefix: key, limit: 1 }),
  ]);
  if (!value) return undefined;
  const bytes = new Uint8Array(value);
  return { key, bytes, text: asText(bytes), metadata, expiration: keys[0]?.expiration };
}
