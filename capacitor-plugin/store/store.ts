// CapacitorKV's side of each call.
import { found, missing, parse } from "../../web/binding/read.js";
import type { Sink, Store, Unchecked } from "../../web/store.js";
import { block, blockBuffer, checkPut, foundMetadata, page } from "../../web/wasm/binding-calls.js";
import type { Core } from "../../web/wasm/core.js";
import * as calls from "../../web/wasm/engine-calls.js";
import { MISSING, STREAM } from "../../web/wasm/layout.js";
import { decode } from "../../web/wasm/memory.js";
import { nextTask } from "../../web/wasm/next-task.js";
import { exported, importResult, usageResult } from "../../web/wasm/tool-calls.js";
import { type Bytes, type Put, TYPES, type Value } from "../../web/wasm/types.js";
import type { Device } from "./device.js";
import type { Engine } from "./engine.js";
import { largeStream, smallStream } from "./streams.js";

/** How many parts of a stream may be on their way to the files before it has to wait. */
const PARTS_AT_ONCE = 4;

export function engineStore(device: Device, hidden: boolean): Store {
  function put(engine: Engine, options: Put, value: Value, upload: number): Promise<void> {
    return engine.call((core, id, taken) => calls.put(core, id, hidden, options, taken, upload), undefined, {
      value,
    });
  }

  function sink(engine: Engine, core: Core, options: Put): Sink {
    const upload = engine.newId();
    const writing: Promise<void>[] = [];
    checkPut(core, options);
    calls.upload(core, upload);
    function add(piece: Bytes): Promise<void> | undefined {
      const written = engine.call<void>((core, id, taken) => calls.add(core, id, upload, taken), undefined, {
        value: piece,
      });
      written.catch(() => {}); // A later part fails as it did, and so does the commit.
      return writing[writing.push(written) - PARTS_AT_ONCE];
    }
    return {
      pieceBytes: engine.partBytes,
      add,
      commit(piece) {
        if (writing.length === 0) return put(engine, options, piece, upload);
        add(piece);
        return put(engine, options, "", upload);
      },
      abort: () => void engine.tell((core) => calls.release(core, upload)),
    };
  }

  const exportEntries = (text: string, all: boolean) =>
    device.engine.call(
      (core, id) => calls.exportEntries(core, id, text, all),
      (core, _, { texts }) => exported(core, texts),
    );

  return {
    get(key, get, withMetadata) {
      const { engine } = device;
      return engine.call(
        (core, id) => calls.get(core, id, hidden, key, get),
        (core, status, { bytes }, id) => {
          if (status === MISSING) return missing(withMetadata);
          const value =
            status === STREAM ? largeStream(engine, core, id) : asType(core, key, TYPES[get.type], bytes);
          return found(value, withMetadata ? foundMetadata(core) : undefined);
        },
      );
    },
    getMany: (keys, get, use) =>
      device.engine.call(
        (core, id) => calls.getMany(core, id, hidden, keys, get),
        (core, _, { texts }) => use(calls.many(core, texts)),
      ),
    put: (options, value) => put(device.engine, options, value, 0),
    sink(options) {
      const { engine } = device;
      return engine.run((core) => sink(engine, core, options));
    },
    remove: (key) => device.engine.call((core, id) => calls.remove(core, id, hidden, key)),
    list: (options) => device.engine.call((core, id) => calls.list(core, id, hidden, options), page),

    exportAll: (prefix) => exportEntries(prefix, true),
    exportKey: (key) => exportEntries(key, false),
    import(entries, overwrite) {
      const { engine } = device;
      return engine.call(
        (core, id) => calls.importEntries(core, id, entries.pairs.length, overwrite),
        importResult,
        {
          entries,
          check: () => checkAll(engine, entries),
        },
      );
    },
    clear: (prefix) => device.engine.call((core, id) => calls.clear(core, id, prefix)),
    usage: () => device.engine.call(calls.usage, usageResult),
    onChanges(changed) {
      device.watchers.add(changed);
      return () => device.watchers.delete(changed);
    },
  };
}

/** `large` has the value, unless that is in shared memory. */
function asType(core: Core, key: string, type: (typeof TYPES)[number], large?: Bytes): unknown {
  if (type === "arrayBuffer") return large?.buffer ?? blockBuffer(core);
  const bytes = large ?? block(core);
  if (type === "stream") return smallStream(core, bytes.slice());
  return type === "json" ? parse(key, decode(bytes)) : decode(bytes);
}

async function checkAll(engine: Engine, entries: Unchecked): Promise<undefined> {
  await undefined; // Go asks for this in the middle of a job.
  while (entries.checked.length < entries.pairs.length) {
    if (entries.checked.length > 0) await nextTask();
    await engine.run((core) => entries.checkMore(core));
  }
}
