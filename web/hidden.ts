// What the host keeps in a namespace: entries that are cleared with it, and are not among its keys.
import type { Session } from "./session.js";
import type { KVNamespace } from "./types.js";

/** The property of a binding that has its hidden entries. */
export const HIDDEN = Symbol.for("kvwasm.hidden");

/**
 * An app may give the host a wrapper of the binding, which lacks that property. The host then gets a key
 * that starts with this through the wrapper, and meanwhile has a function under a global symbol of that name.
 */
export const PROBE = "kvwasm.probe.";

export function answerProbe(key: string, binding: KVNamespace): void {
  const at = key.indexOf(PROBE); // The wrapper may add a prefix.
  if (at >= 0) Reflect.get(globalThis, Symbol.for(key.slice(at)))?.(binding);
}

const listeners = new Set<(cleared: Session) => void>();

/** Calls `listener` as soon as any handle in this page begins to clear the namespace. Returns what stops that. */
export function onClear({ storage, namespace }: Session, listener: () => void): () => void {
  const filtered = (cleared: Session) =>
    cleared.storage === storage && cleared.namespace === namespace && listener();
  listeners.add(filtered);
  return () => listeners.delete(filtered);
}

export function tellOfClear(session: Session): void {
  for (const listener of listeners) listener(session);
}
