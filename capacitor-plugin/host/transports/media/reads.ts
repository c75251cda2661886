// Every way of reading an attribute gives the URL that the app wrote, and never its alias.
import { parseURL } from "../../../http/url.js";
import { redefine, wrap, wrapGetter } from "../patch.js";
import { isAlias, unalias, widenSelector } from "./alias.js";
import { isUnpatched } from "./unpatched.js";

type Method = (this: unknown, ...args: unknown[]) => unknown;

const escapeAttribute = (text: string) => text.replaceAll("&", "&amp;").replaceAll('"', "&quot;");

const asText = (value: unknown) => (typeof value === "string" && !isUnpatched() ? unalias(value) : value);
const asMarkup = (value: unknown) => (typeof value === "string" ? unalias(value, escapeAttribute) : value);

/** There is no undo. A clone or an editor's history may hold an alias for as long as the page lasts. */
export function interceptReads(): void {
  // Each is a class, and its members that give an attribute's text.
  const readers: [string, string, typeof asText][] = [
    ["Element", "getAttribute getAttributeNS", asText],
    ["Element", "innerHTML outerHTML getHTML", asMarkup],
    ["ShadowRoot", "innerHTML getHTML", asMarkup],
    ["XMLSerializer", "serializeToString", asMarkup],
    ["DataTransfer", "getData", asMarkup],
    ["Attr", "value", asText],
    ["MutationRecord", "oldValue", asText],
    ["XPathResult", "stringValue", asText],
    ["HTMLImageElement", "srcset", asText],
    ["HTMLSourceElement", "srcset", asText],
  ];
  for (const [type, names, convert] of readers) {
    for (const name of names.split(" ")) convertResult(prototypeOf(type), name, convert);
  }

  // These are Node's, which is too busy a place to patch.
  for (const name of ["nodeValue", "textContent"]) {
    const { get, set } = Object.getOwnPropertyDescriptor(Node.prototype, name) ?? {};
    redefine(Attr.prototype, name, { get, set });
    convertResult(Attr.prototype, name, asText);
  }

  for (const type of ["Image", "Source", "Media", "Video", "Track"]) {
    for (const name of ["src", "currentSrc", "poster"])
      wrapGetter(prototypeOf(`HTML${type}Element`), name, fullURL);
  }

  for (const type of ["Document", "DocumentFragment", "Element"]) {
    for (const name of ["querySelector", "querySelectorAll", "matches", "closest"]) {
      wrap(prototypeOf(type), name, withWiderSelector);
    }
  }
}

/** A test's DOM library may lack a class. */
const prototypeOf = (type: string): Record<string, Method> => Reflect.get(globalThis, type)?.prototype ?? {};

function convertResult(owner: object, name: string, convert: typeof asText): void {
  const { value } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  if (!value) return void wrapGetter(owner, name, (_, found) => convert(found()));
  function converting(this: unknown, ...args: unknown[]) {
    return convert(value.apply(this, args));
  }
  redefine(owner, name, { value: converting });
}

function fullURL(element: object, found: () => unknown): unknown {
  const url = found() as string;
  if (isUnpatched() || !isAlias(url)) return url;
  return parseURL(unalias(url), (element as Element).baseURI)?.href ?? unalias(url);
}

function withWiderSelector(found: Method): Method {
  return function (...args) {
    if (typeof args[0] === "string" && args[0].includes("=")) args[0] = widenSelector(args[0]);
    return found.apply(this, args);
  };
}
