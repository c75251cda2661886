// `(1234.5).toLocaleString()` and its like, in workerd's language. Numbers and strings have the page's prototypes,
// so the build turns each such call into one of a symbol, which only the Worker's code knows.
import { orEnglish } from "../shared/locale.js";

/** The place of the locale among each method's arguments. */
const LOCALE_AT = { toLocaleString: 0, localeCompare: 1, toLocaleLowerCase: 0, toLocaleUpperCase: 0 };

for (const [name, at] of Object.entries(LOCALE_AT)) {
  function call(this: Record<string, (...args: unknown[]) => unknown>, ...args: unknown[]) {
    const isBuiltIn = Object(this) !== this || Array.isArray(this) || ArrayBuffer.isView(this);
    if (isBuiltIn) args[at] = orEnglish(args[at] as Intl.LocalesArgument);
    return this[name](...args);
  }
  const key = Symbol.for(`kvwasm.${name}`);
  Object.defineProperty(Object.prototype, key, { value: call, writable: true, configurable: true });
}
