// What workerd has and the device has not. Looking at such a thing never throws, as libraries look to see where they run.

export function unavailable(what: string): Error {
  return new Error(
    `${what} is not available on the device. Leave the route that uses it out of \`execution\`, ` +
      "so that it runs in the deployed Worker.",
  );
}

/** Can be imported, extended and looked into. Calling it, or using it as text, a number or a list, throws. */
export function missing(name: string, explain = unavailable, target: object = class {}): never {
  const fail = () => {
    throw explain(name);
  };
  return new Proxy(target, {
    apply: fail,
    construct: fail,
    get(_, member) {
      if ([Symbol.toPrimitive, Symbol.iterator, "toString", "valueOf"].includes(member)) return fail;
      // `await` and bundlers ask for these two of any module.
      const ordinary =
        typeof member === "symbol" || member in target || ["then", "__esModule"].includes(member);
      return ordinary ? Reflect.get(target, member) : missing(`${name}.${member}`, explain);
    },
  }) as never;
}

/** The same for an object such as a binding, which prints as `{}` as workerd's do. */
export function missingObject(name: string, explain = unavailable): never {
  return missing(name, explain, Object.create({ toJSON: undefined }));
}

/**
 * Gives `object` a missing value, which spreading or printing it leaves out.
 * Nothing can make `===` or `if` throw, so the first look at it is reported.
 */
export function withhold(
  object: object,
  name: string,
  explain: () => Error,
  report: (error: Error) => void,
): void {
  let value: unknown;
  function get(): unknown {
    if (!value) report(explain());
    value ??= missing(name, explain, {});
    return value;
  }
  Object.defineProperty(object, name, {
    configurable: true,
    get,
    set(value) {
      Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
    },
  });
}
