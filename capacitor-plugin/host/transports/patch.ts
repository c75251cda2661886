// Replacing a browser's method or property, and putting it back.

export type Undo = () => void;

/** The last goes first, as two may have wrapped the same thing. */
export function undoAll(undos: Undo[]): Undo {
  return () => {
    for (const undo of [...undos].reverse()) undo();
  };
}

/** Replaces a function with a wrapper of it. A browser that lacks the function is left as it is. */
export function wrap<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  wrapper: (found: Owner[Name]) => Owner[Name],
): Undo {
  const found = owner[name];
  return found ? redefine(owner, name, { value: wrapper(found), writable: true }) : () => {};
}

/** Replaces a property's getter. `found` calls the one that was there. */
export function wrapGetter<Owner extends object>(
  owner: Owner,
  name: string,
  getter: (self: Owner, found: () => unknown) => unknown,
): Undo {
  const { get: found, set } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  if (!found) return () => {};
  return redefine(owner, name, {
    get(this: Owner) {
      return getter(this, () => found.call(this));
    },
    set,
  });
}

/** Replaces a property's setter. `found` calls the one that was there. */
export function wrapSetter<Owner extends object>(
  owner: Owner,
  name: string,
  setter: (self: Owner, value: unknown, found: (value: unknown) => void) => void,
): Undo {
  const { get, set: found } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  if (!found) return () => {};
  return redefine(owner, name, {
    get,
    set(this: Owner, given) {
      setter(this, given, (value) => found.call(this, value));
    },
  });
}

type Globals = typeof globalThis;
type Made<Name extends keyof Globals> = Globals[Name] extends new (
  ...args: never[]
) => infer Type
  ? Type
  : never;

/** Calls `made` with each object that a global constructor makes from now on. */
export function wrapConstructor<Name extends keyof Globals>(
  name: Name,
  made: (object: Made<Name>, args: unknown[]) => void,
): Undo {
  const found = globalThis[name];
  if (!found) return () => {};
  const proxy = new Proxy(found, {
    construct(target, args, newTarget) {
      const object = Reflect.construct(target, args, newTarget);
      made(object, args);
      return object;
    },
  });
  return undoAll([wrap(globalThis, name, () => proxy), wrap(found.prototype, "constructor", () => proxy)]);
}

/** If someone has put a wrapper of their own on top meanwhile, the undo leaves both in place. */
export function redefine(owner: object, name: PropertyKey, descriptor: PropertyDescriptor): Undo {
  const found = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, { ...descriptor, configurable: true });
  return () => {
    const now = Object.getOwnPropertyDescriptor(owner, name);
    const isOurs = (["value", "get", "set"] as const).every((part) => now?.[part] === descriptor[part]);
    if (!isOurs) return;
    if (found) Object.defineProperty(owner, name, found);
    else Reflect.deleteProperty(owner, name);
  };
}
