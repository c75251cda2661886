// Where a jar is stored: in a hidden entry of the first KV namespace in `env`,
// so that it is cleared and kept with that user's data.

export interface JarStorage {
  get(): Promise<string | null>;
  /** It may reject when the quota is full. */
  put(text: string): Promise<void>;
  /** It needs no room. */
  delete(): Promise<void>;
}

interface HiddenEntries {
  get(name: string): Promise<string | null>;
  put(name: string, text: string): Promise<void>;
  delete(name: string): Promise<void>;
}

const HIDDEN = Symbol.for("kvwasm.hidden");

export function jarStorage(env: object, origin: string, onError: (error: unknown) => void): JarStorage {
  const key = `kvwasm-cookies:${origin}`;
  const hidden: HiddenEntries | undefined = Object.values(env).find((value) => value?.[HIDDEN])?.[HIDDEN];
  if (!hidden) return inLocalStorage(key);

  const name = `cookies:${origin}`;
  const storage: JarStorage = {
    get: () => hidden.get(name),
    put: (text) => hidden.put(name, text),
    delete: () => hidden.delete(name),
  };
  migrate(key, storage).catch(onError);
  return storage;
}

/** For an `env` that has no kvwasm namespace. Version 0.1 kept every jar here. */
function inLocalStorage(key: string): JarStorage {
  return {
    get: async () => localStorage.getItem(key),
    put: async (text) => localStorage.setItem(key, text),
    delete: async () => localStorage.removeItem(key),
  };
}

/** Nothing is awaited before the put, so it comes ahead of any request or `kv.clear()`. */
async function migrate(key: string, to: JarStorage): Promise<void> {
  const text = localStorage.getItem(key);
  if (text === null) return;
  // First, as that makes room, and a jar that stayed behind would become the next user's.
  localStorage.removeItem(key);
  await to.put(text);
}
