// What opening gives: the binding, and the tools that sit beside it.
import { createBinding } from "./binding/binding.js";
import { fieldsOf, optionalText } from "./binding/coerce.js";
import { Session } from "./session.js";
import { entries } from "./tools/entries.js";
import { importPairs } from "./tools/import.js";
import { watch } from "./tools/watch.js";
import type { KVHandle } from "./types.js";
import { run } from "./wasm/runtime.js";

/** The host keeps its cookies here: a second binding, whose entries belong to the namespace and are not among its keys. */
const HIDDEN = Symbol.for("kvwasm.hidden");

function prefixOf(options: unknown): string {
  return optionalText(fieldsOf(options, ["prefix"]).prefix);
}

export async function openHandle(session: Session): Promise<KVHandle> {
  await run(session, () => {}); // This starts Go, which checks the namespace.
  const hidden = new Session(session, session.storeOf, true);
  const { store } = session;

  return {
    api: Object.defineProperty(createBinding(session), HIDDEN, { value: createBinding(hidden) }),
    import: (source, options) => importPairs(session, source, options),
    export: async (options) => session.checkOpen() ?? store.exportAll(prefixOf(options)),
    entries: (options) => entries(session, prefixOf(options)),
    clear: async (options) => session.checkOpen() ?? store.clear(prefixOf(options)),
    usage: async () => session.checkOpen() ?? store.usage(),
    watch: (listener, options) => watch(session, listener, prefixOf(options)),
    async dispose() {
      await Promise.all([session.end(), hidden.end()]);
    },
  };
}
