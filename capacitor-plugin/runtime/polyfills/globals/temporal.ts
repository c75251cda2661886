// Always the library's: WebKit has none, and Chromium's would know the device's zone and language.
import * as date from "./date.js";
import * as intl from "./intl.js";

// The library takes hold of these as it loads, and then adds to them.
Object.assign(globalThis, date, intl);
(await import("temporal-polyfill/full/shim")).installImplementation();

// Its DateTimeFormat forgets a subclass.
Intl.DateTimeFormat = new Proxy(Intl.DateTimeFormat, {
  construct: (Format, args, { prototype }) => Object.setPrototypeOf(new Format(...args), prototype),
});

export const Temporal: unknown = Reflect.get(globalThis, "Temporal");
export * from "./date.js";
export * from "./intl.js";
