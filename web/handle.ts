// What opening gives: the binding, and the tools that sit beside it.
import { createBinding } from "./binding/binding.js";
import { fieldsOf, optionalText } from "./binding/coerce.js";
import { HIDDEN, onClear, tellOfClear } from "./hidden.js";
import { Session } from "./session.js";
import { entries } from "./tools/entries.js";
import { importPairs } from "./tools/import.js";
import { watch } from "./tools/watch.js";
import type { KVHandle } from "./types.js";
import { run } from "./wasm/runtime.js";

function prefixOf(options: unknown): string {
  return optionalText(fieldsOf(options, ["prefix"]).prefix);
}

export async function openHandle(session: Session): Promise<KVHandle> {
  await run(session, () => {}); // This starts Go, which checks the namespace.
  const hidden = new Session(session, session.storeOf, true);
  const { store } = session;
  const forHost = { ...createBinding(hidden), onClear: (listener: () => void) => onClear(session, listener) };

  async function clear(options: unknown) {
    session.checkOpen();
    const prefix = prefixOf(options);
    const clearing = store.clear(prefix);
    if (prefix === "") tellOfClear(session);
    return clearing;
  }

  return {
    api: Object.defineProperty(createBinding(session), HIDDEN, { value: forHost }),
    import: (source, options) => importPairs(session, source, options),
    export: async (options) => session.checkOpen() ?? store.exportAll(prefixOf(options)),
    entries: (options) => entries(session, prefixOf(options)),
    clear,
    usage: async () => session.checkOpen() ?? store.usage(),
    watch: (listener, options) => watch(session, listener, prefixOf(options)),
    async dispose() {
      await Promise.all([session.end(), hidden.end()]);
    },
  };
}
