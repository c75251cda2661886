// `(1234.5).toLocaleString()` and its like, in workerd's language. Numbers and strings have the page's prototypes,
// so the build turns each such call into one of a symbol, which only the Worker's code knows.
import { LOCALE_AT } from "../../names.js";
import { orEnglish } from "../shared/locale.js";

for (const [name, at] of Object.entries(LOCALE_AT)) {
  function call(this: Record<string, (...args: unknown[]) => unknown>, ...args: unknown[]) {
    const isBuiltIn = Object(this) !== this || Array.isArray(this) || ArrayBuffer.isView(this);
    if (isBuiltIn) args[at] = orEnglish(args[at] as Intl.LocalesArgument);
    return this[name](...args);
  }
  const key = Symbol.for(`kvwasm.${name}`);
  Object.defineProperty(Object.prototype, key, { value: call, writable: true, configurable: true });
}
