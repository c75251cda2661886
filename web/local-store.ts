// LocalStorageKV's side of each call: one job.
import { recordStream } from "./binding/get-stream.js";
import { found, missing, parse } from "./binding/read.js";
import type { Session } from "./session.js";
import type { Sink, Store } from "./store.js";
import * as calls from "./wasm/binding-calls.js";
import { onOtherTabs, onOwnChanges } from "./wasm/changes.js";
import type { Core } from "./wasm/core.js";
import { MISSING } from "./wasm/layout.js";
import { decode, textDecoder } from "./wasm/memory.js";
import { idle, run } from "./wasm/runtime.js";
import * as tools from "./wasm/tool-calls.js";
import { type Bytes, EMPTY_BODY, type Put, TYPES, type Value } from "./wasm/types.js";

export function localStore(session: Session): Store {
  function put(options: Put, value: Value, checked = false) {
    // A put that has to wait still stores the bytes as they are now.
    const taken = typeof value === "string" || idle() ? value : new Uint8Array(value);
    return run(session, (core) => calls.put(core, options, taken, checked));
  }

  /** Packs each piece as it comes, so that no decoded one is kept. A stream of one piece is put as any other value is. */
  function packer(options: Put, pieceBytes: number): Sink {
    let body = EMPTY_BODY;
    function extend(core: Core, piece: Bytes): void {
      body = calls.extend(core, body, piece);
    }
    return {
      pieceBytes,
      add: (piece) => run(session, (core) => extend(core, piece)),
      commit: (piece) =>
        body === EMPTY_BODY
          ? put(options, piece, true)
          : run(session, (core) => extend(core, piece) ?? calls.commit(core, options, body)),
    };
  }

  let following = false;
  /** Keeps the later pages of its listings up with the keys that other tabs add. */
  function followOtherTabs(): void {
    if (following || session.ended) return;
    following = true;
    const stop = onOtherTabs(session.storage, async ({ key, oldValue }) => {
      if (oldValue !== null || !key?.startsWith(session.prefix)) return;
      await run(session, (core) => calls.noteAdded(core, key.slice(session.prefix.length)));
    });
    session.stops.add(stop);
  }

  return {
    get: (key, get, withMetadata) =>
      run(session, (core) => {
        if (calls.get(core, key, get) === MISSING) return missing(withMetadata);
        const metadata = withMetadata ? calls.foundMetadata(core) : undefined;
        return found(readRecord(core, session, key, TYPES[get.type]), metadata);
      }),
    getMany: (keys, get, use) => run(session, (core) => use(calls.getMany(core, keys, get))),
    put,
    sink: (options) =>
      run(session, (core) => calls.checkPut(core, options) ?? packer(options, core.at.blockBytes)),
    remove: (key) => run(session, (core) => calls.remove(core, key)),
    list: (list) =>
      run(session, (core) => {
        const page = calls.list(core, list);
        if (page.cursor) followOtherTabs();
        return page;
      }),

    exportAll: (prefix) => run(session, (core) => tools.exportAll(core, prefix)),
    exportKey: (key) => run(session, (core) => tools.exportKey(core, key)),
    import: (entries, overwrite) =>
      run(session, (core) => {
        while (entries.checked.length < entries.pairs.length) entries.checkMore(core);
        return tools.importEntries(core, entries.checked, overwrite);
      }),
    clear: (prefix) => run(session, (core) => tools.clear(core, prefix)),
    usage: () =>
      run(session, (core) => {
        const { fileBytes, ...usage } = tools.usage(core);
        return usage;
      }),
    onChanges(changed, wiped) {
      const stopOwn = onOwnChanges(session.storage, changed);
      const stopOthers = onOtherTabs(session.storage, ({ key, newValue }) =>
        key === null ? wiped() : changed([[key, newValue === null]]),
      );
      return () => stopOwn() ?? stopOthers();
    },
  };
}

function readRecord(core: Core, session: Session, key: string, type: (typeof TYPES)[number]): unknown {
  if (type === "arrayBuffer") return calls.left(core) > 0 ? readBlocks(core) : calls.blockBuffer(core);
  if (type === "stream") return recordStream(core, session, key);
  const text = calls.foundText(core) ?? readText(core);
  return type === "json" ? parse(key, text) : text;
}

function readText(core: Core): string {
  if (calls.left(core) === 0) return decode(calls.block(core));
  const decoder = textDecoder();
  let text = decoder.decode(calls.block(core), { stream: true });
  while (calls.left(core) > 0) text += decoder.decode(calls.nextBlock(core), { stream: true });
  return text + decoder.decode();
}

function readBlocks(core: Core): ArrayBuffer {
  const first = calls.block(core);
  const bytes = new Uint8Array(first.length + calls.left(core));
  bytes.set(first);
  for (let left = calls.left(core); left > 0; left = calls.left(core)) {
    bytes.set(calls.nextBlock(core), bytes.length - left);
  }
  return bytes.buffer;
}
