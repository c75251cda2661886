// The functions that jsbridge/imports.go calls. They know nothing of KV.
import type { Core, Imports } from "./core.js";
import { PACKED, TEXT } from "./layout.js";

const WIDE = /[\u0100-\uffff]/;

export function storageImports(core: Core): Imports {
  /** The call's own key needs no decoding. */
  function readKey(address: number, length: number, asGiven: number): string {
    const { context } = core;
    if (!asGiven) return core.memory.readText(address, length);
    context.storageKey ??= context.target.prefix + (context.keys?.[0] ?? context.key);
    return context.storageKey;
  }

  function readKeys(address: number, length: number, count: number, asGiven: number): string[] {
    if (count === 1) return [readKey(address, length, asGiven)];
    const { keys, target } = core.context;
    return asGiven && keys
      ? keys.map((key) => target.prefix + key)
      : core.memory.readText(address, length).split("\0");
  }

  /** Describes an item at a word, with its first bytes at an address. */
  function giveItem(item: string | null, at: number, head: number, peek: number): void {
    const { memory } = core;
    if (item === null) {
      core.setItem(at, null, PACKED);
    } else if (core.viewOf(item) === TEXT) {
      const size = memory.write(`${item}`, head, peek);
      core.setItem(at, item, TEXT, size, memory.unitsRead === item.length);
    } else {
      const units = Math.min(item.length, peek >> 1);
      memory.writeUnits(item, 0, units, head);
      core.setItem(at, item, PACKED, 2 * units, units === item.length);
    }
  }

  return {
    count() {
      try {
        return core.context.target.storage.length;
      } catch (error) {
        return core.context.failure(error);
      }
    },

    measure(wideCost, enough) {
      const { storage } = core.context.target;
      let cost = 0;
      try {
        for (let i = 0, count = storage.length; i < count && cost < enough; i++) {
          const key = storage.key(i) ?? "";
          const item = storage.getItem(key) ?? "";
          // It is only an estimate, so the beginning speaks for the rest.
          cost += key.length + item.length * (wideCost > 1 && WIDE.test(item.slice(0, 64)) ? wideCost : 1);
        }
      } catch (error) {
        return core.context.failure(error);
      }
      return Math.min(cost, enough);
    },

    scan(address, length) {
      const prefix = core.memory.readText(address, length);
      const { storage } = core.context.target;
      const rests: string[] = [];
      // Our keys all begin alike, so the end of the prefix rules most of them out soonest.
      const last = prefix.length - 1;
      const lastUnit = prefix.charCodeAt(last);
      try {
        for (let i = 0, count = storage.length; i < count; i++) {
          const key = storage.key(i);
          if (key === null || key.length <= last || key.charCodeAt(last) !== lastUnit) continue;
          if (key.startsWith(prefix)) rests.push(key.slice(prefix.length));
        }
      } catch (error) {
        return core.context.failure(error);
      }
      rests.push("");
      core.setItem(core.at.record, rests.join("\0"), TEXT);
      return 0;
    },

    load(address, length, count, asGiven, items, heads, peek) {
      const { storage } = core.context.target;
      try {
        if (count === 1) {
          giveItem(storage.getItem(readKey(address, length, asGiven)), items >> 2, heads, peek);
          return 0;
        }
        const keys = readKeys(address, length, count, asGiven);
        for (let i = 0; i < count; i++) {
          giveItem(storage.getItem(keys[i]), (items >> 2) + i * core.at.itemWords, heads + i * peek, peek);
        }
      } catch (error) {
        return core.context.failure(error);
      }
      return 0;
    },

    set(address, length, asGiven, head, headLength, view, rest) {
      const { context, memory } = core;
      const key = readKey(address, length, asGiven);
      const start = view === TEXT ? memory.readText(head, headLength) : memory.readUnits(head, headLength);
      const record = start + context.held[rest];
      try {
        context.target.storage.setItem(key, record);
      } catch (error) {
        return context.failure(error);
      }
      context.changes?.push([key, false]);
      return 0;
    },

    remove(address, length, count, asGiven) {
      const { context } = core;
      try {
        for (const key of readKeys(address, length, count, asGiven)) {
          context.target.storage.removeItem(key);
          context.changes?.push([key, true]);
        }
      } catch (error) {
        return context.failure(error);
      }
      return 0;
    },

    /** Moves its third argument on to where the next read starts. */
    read(ref, view, from, end, address, room) {
      const { memory } = core;
      const item = core.context.held[ref];
      let size = 2 * Math.min(room >> 1, end - from);
      let units = size >> 1;
      if (view === PACKED) {
        memory.writeUnits(item as string, from, from + units, address);
      } else {
        size = memory.write(
          view === TEXT ? item.slice(from, end) : (item as Uint8Array).subarray(from, end),
          address,
          room,
        );
        units = memory.unitsRead;
      }
      memory.words[core.at.args + 2] = from + units;
      return size;
    },

    append(ref, address, length) {
      const { context } = core;
      const text = context.held[ref] + core.memory.readUnits(address, length);
      if (ref === 0) return context.hold(text);
      context.held[ref] = text;
      return ref;
    },

    emit(address, length) {
      core.context.values ??= [];
      core.memory.readPieces(core.context.values, address, length);
    },

    emitChunk(address, length) {
      core.context.chunks?.push(core.memory.view(address, length).slice());
    },

    forgetChanges() {
      core.context.changes?.splice(0);
    },
  };
}
