// What opening gives: the binding, and the tools that sit beside it.
import type { Core } from "./abi.js";
import { createBinding } from "./binding.js";
import { fieldsOf, optionalText } from "./coerce.js";
import { importPairs } from "./import.js";
import { run } from "./runtime.js";
import type { Session } from "./session.js";
import type { KVBulkEntry, KVHandle } from "./types.js";
import { watch } from "./watch.js";

export function prefixOf(options: unknown): string {
  return optionalText(fieldsOf(options, ["prefix"]).prefix);
}

export function clearKeys(core: Core, prefix: string): void {
  core.setText(0, prefix);
  core.call(core.go.clear());
}

function exportKeys(core: Core, prefix: string): KVBulkEntry[] {
  core.setText(0, prefix);
  core.call(core.go.exportAll());
  return core
    .entries()
    .map(({ name, ...rest }, i) => ({ key: name, value: core.turn.values[i] ?? "", ...rest }));
}

export function createHandle(session: Session): KVHandle {
  async function withPrefix<Result>(options: unknown, job: (core: Core, prefix: string) => Result) {
    session.checkOpen();
    const prefix = prefixOf(options);
    return run(session, (core) => job(core, prefix));
  }

  return {
    api: createBinding(session),
    import: (source, options) => importPairs(session, source, options),
    export: (options) => withPrefix(options, exportKeys),
    clear: (options) => withPrefix(options, clearKeys),
    async usage() {
      session.checkOpen();
      return run(session, (core) => {
        core.call(core.go.usage());
        const [keys, valueBytes, storedBytes] = core.counts();
        return { keys, valueBytes, storedBytes };
      });
    },
    watch: (listener, options) => watch(session, listener, prefixOf(options)),
    dispose: () => session.end(),
  };
}
