import type { Session } from "../session.js";
import type { KVChange } from "../types.js";
import type { Core } from "../wasm/core.js";
import { run } from "../wasm/runtime.js";
import { keyOfName, storagePrefix } from "../wasm/tool-calls.js";
import type { Change } from "../wasm/types.js";

export function watch(session: Session, listener: (change: KVChange) => void, prefix: string): () => void {
  session.checkOpen();
  if (typeof listener !== "function") throw new TypeError("watch(listener) needs a function");
  // A bad prefix throws here, or if this has to wait, stops the watcher then.
  Promise.resolve(run(session, (core) => storagePrefix(core, prefix))).catch((error) => {
    stop();
    throw error;
  });

  // A microtask each: a listener that throws stops no other, and none runs inside a call.
  function tell(change: KVChange): void {
    queueMicrotask(() => session.stops.has(stop) && listener(change));
  }
  // As this is async, its failure cannot become that of the write that it hears of.
  async function tellOf(changes: Change[]): Promise<void> {
    return run(session, (core) => describe(core, session, prefix, changes).forEach(tell));
  }
  const stopListening = session.store.onChanges(tellOf, () => tell({ type: "clear" }));
  function stop(): void {
    session.stops.delete(stop);
    stopListening();
  }
  session.stops.add(stop);
  return stop;
}

function describe(core: Core, session: Session, prefix: string, changes: Change[]): KVChange[] {
  const wanted = storagePrefix(core, prefix);
  return changes.flatMap(([storageKey, deleted]) => {
    const key = storageKey.startsWith(wanted) && keyOfName(core, storageKey.slice(session.prefix.length));
    return key ? { type: deleted ? "delete" : "put", key } : [];
  });
}
