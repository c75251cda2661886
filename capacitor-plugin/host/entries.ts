// Where the host stores its cookies and its outbox: in hidden entries of the first kvwasm namespace in `env`,
// so that they are cleared and kept with that user's data.
import { HIDDEN, PROBE } from "../../web/hidden.js";
import type { KVNamespace } from "../../web/types.js";

export interface Entries {
  get(name: string): Promise<string | null>;
  /** A small text is stored by the time the call returns. It may reject when the quota is full. */
  put(name: string, text: string): Promise<void>;
  /** It needs no room. */
  delete(name: string): Promise<void>;
  names(prefix: string): Promise<string[]>;
  /** Calls `listener` when `kv.clear()` is called. Returns what stops that. */
  onClear(listener: () => void): () => void;
}

export interface Storages {
  current: Entries;
  /** Where entries may have been stored before this namespace was found. */
  earlier: Entries[];
}

const LOCAL_PREFIX = "kvwasm-";

/** Node warns when its own is looked at, and a Web Worker has none. */
export const pageStorage = () => (globalThis.document ? globalThis.localStorage : undefined);

/** For an `env` that has no kvwasm namespace, or has not settled. Version 0.1 kept every jar here. */
export const inLocalStorage: Entries = {
  get: async (name) => pageStorage()?.getItem(LOCAL_PREFIX + name) ?? null,
  put: async (name, text) => pageStorage()?.setItem(LOCAL_PREFIX + name, text),
  delete: async (name) => pageStorage()?.removeItem(LOCAL_PREFIX + name),
  names: async (prefix) =>
    Object.keys(pageStorage() ?? {})
      .filter((key) => key.startsWith(LOCAL_PREFIX + prefix))
      .map((key) => key.slice(LOCAL_PREFIX.length)),
  onClear: () => () => {},
};

/** Without a wrapper in the way, it calls `use` at once. */
export function findStorages(env: object, use: (storages: Storages) => void): void {
  const namespaces = Object.values(env).filter((value) => hiddenOf(value) || looksLikeKV(value));
  const firstBare = namespaces.findIndex(hiddenOf);
  const bare = firstBare < 0 ? [] : [asEntries(hiddenOf(namespaces[firstBare]) as Hidden)];
  const choose = (wrapped?: Hidden) => {
    const [current, ...earlier] = [...(wrapped ? [asEntries(wrapped)] : []), ...bare, inLocalStorage];
    use({ current, earlier });
  };
  const wrappers = firstBare < 0 ? namespaces : namespaces.slice(0, firstBare);
  if (wrappers.length === 0) choose();
  else lookBehind(wrappers).then(choose);
}

type Hidden = KVNamespace & Pick<Entries, "onClear">;

/** A Proxy's `get` may not expect a symbol. */
const hiddenOf = (value: unknown): Hidden | undefined =>
  Object.getOwnPropertyDescriptor(Object(value), HIDDEN)?.value;

const looksLikeKV = (value: unknown) =>
  ["get", "put"].every((method) => typeof Object(value)[method] === "function");

/** Gets a key through each wrapper, until a binding says that it was reached. */
async function lookBehind(wrappers: KVNamespace[]): Promise<Hidden | undefined> {
  let found: Hidden | undefined;
  const key = PROBE + Math.random().toString(36).slice(2);
  Reflect.set(globalThis, Symbol.for(key), (binding: KVNamespace) => {
    found ??= hiddenOf(binding);
  });
  for (const wrapper of wrappers) {
    try {
      if (!found) await wrapper.get(key);
    } catch {
      // It may have got as far as the binding all the same.
    }
  }
  Reflect.deleteProperty(globalThis, Symbol.for(key));
  return found;
}

function asEntries(hidden: Hidden): Entries {
  return {
    ...hidden,
    async names(prefix) {
      const names: string[] = [];
      for (let cursor: string | undefined; ;) {
        const page = await hidden.list({ prefix, cursor });
        names.push(...page.keys.map(({ name }) => name));
        if (page.list_complete) return names;
        cursor = page.cursor;
      }
    },
  };
}
