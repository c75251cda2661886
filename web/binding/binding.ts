// The five methods of a KVNamespace. Each coerces its arguments and hands them to the store.
import { answerProbe } from "../hidden.js";
import type { Session } from "../session.js";
import type { KVNamespace } from "../types.js";
import { need, toGet, toList, toPut, toValue } from "./coerce.js";
import { putStream } from "./put-stream.js";
import { toListResult, toMap } from "./read.js";

/** Libraries know a namespace by the name of workerd's class. A minifier would rename a class of ours. */
const NAME = { value: "KvNamespace" };
const { prototype } = Object.defineProperty(class {}, "name", NAME);
Object.defineProperty(prototype, Symbol.toStringTag, NAME);

export function createBinding(session: Session): KVNamespace {
  const { store } = session;

  function read(args: unknown[], withMetadata: boolean) {
    session.checkOpen();
    need(args, 1, withMetadata ? "getWithMetadata(key)" : "get(key)");
    const keys = Array.isArray(args[0]) ? Array.from(args[0], (key) => `${key}`) : `${args[0]}`;
    const get = toGet(args[1], session.ignoreUnknown);
    if (typeof keys !== "string")
      return store.getMany(keys, get, (many) => toMap(keys, many, get, withMetadata));
    answerProbe(keys, binding);
    return store.get(keys, get, withMetadata);
  }

  const binding = {
    async get(...args: unknown[]) {
      return read(args, false);
    },

    async getWithMetadata(...args: unknown[]) {
      return read(args, true);
    },

    async put(...args: unknown[]) {
      session.checkOpen();
      need(args, 2, "put(key, value)");
      const put = toPut(args[0], args[2], session.ignoreUnknown);
      const value = toValue(args[1]);
      return typeof value === "string" || value instanceof Uint8Array
        ? store.put(put, value)
        : putStream(session, put, value);
    },

    async delete(...args: unknown[]) {
      session.checkOpen();
      need(args, 1, "delete(key)");
      return store.remove(`${args[0]}`);
    },

    async list(options?: unknown) {
      session.checkOpen();
      return toListResult(await store.list(toList(options, session.ignoreUnknown)));
    },
  } as KVNamespace;
  return Object.setPrototypeOf(binding, prototype);
}
