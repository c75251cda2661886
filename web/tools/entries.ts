// kv.entries.
import type { Session } from "../session.js";
import type { KVBulkEntry } from "../types.js";

export async function* entries(session: Session, prefix: string): AsyncIterableIterator<KVBulkEntry> {
  let cursor = "";
  do {
    session.checkOpen();
    const page = await session.store.list({ prefix, cursor });
    for (const { name } of page.keys) {
      session.checkOpen();
      yield* await session.store.exportKey(name);
    }
    cursor = page.cursor;
  } while (cursor);
}
