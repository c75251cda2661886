// Chooses the polyfills for a Worker's globals by the words in its code. A word that means something
// else there costs only the polyfill's size, so the patterns lean towards matching.
import { HIDDEN, REPLACED } from "../runtime/names.js";
import type { Compatibility } from "./compatibility.js";
import { USES_LOCALE_METHODS } from "./locale-calls.js";
import { exportsOf, specifier } from "./polyfills.js";

type Triggers = Record<string, RegExp>;

/** The files of runtime/polyfills/globals, each with the words that call for it. */
const WORKERD: Triggers = {
  caches: /\bcaches\b/,
  // Each of these three builds on the one before.
  "random-uuid": /\brandomUUID\b/,
  subtle: /\b(subtle|webcrypto|CryptoKey)\b/,
  crypto: /timingSafeEqual|DigestStream|md5|NODE-ED25519/i,
  date: /\bDate\b/,
  events: /(?<![\w$]\.)\b(add|remove)EventListener\b|(globalThis|self)\.addEventListener/,
  intl: /\bIntl\b/,
  "locale-methods": USES_LOCALE_METHODS,
  navigator: /\bnavigator\b/,
  scheduler: /\bscheduler\b/,
  "server-only": /HTMLRewriter|WebSocket(RequestResponse)?Pair/,
  streams:
    /byob|for await|asyncIterator|ReadableStream\.from|(IdentityTransform|FixedLength)Stream|"(node:)?stream/,
  "structured-clone": /\bstructuredClone\b/,
  "url-pattern": /\bURLPattern\b/,
};

/** The libraries behind some of Node's modules use these globals too. */
const NODE: Triggers = {
  buffer: /\bBuffer\b|"node:(querystring|url)/,
  global: /\bglobal\b/,
  process: /\bprocess\b|"node:(assert|url|util)/,
  timers: /setImmediate|\.(unref|hasRef|refresh)\b/,
};

const TEMPORAL: Triggers = { temporal: /\bTemporal\b|toTemporalInstant/ };

/** The names for the build's warning. */
export function missingGlobals(code: string): string[] {
  return ["HTMLRewriter", "WebSocketPair"].filter((name) => code.includes(`new ${name}`));
}

export function chooseGlobals(code: string, { node, temporal }: Compatibility): string[] {
  return Object.entries({ ...WORKERD, ...(node && NODE), ...(temporal && TEMPORAL) })
    .filter(([, pattern]) => pattern.test(code))
    .map(([name]) => `globals/${name}`);
}

/** A module that puts the polyfills' exports on the Worker's global object. */
export function installer(polyfills: string[]): string {
  const install = (polyfill: string, i: number) =>
    `import * as p${i} from ${specifier(polyfill)}; Object.assign(globalThis, p${i});`;
  return polyfills.map(install).join("\n");
}

/** `object.name = …`, and the same by way of defineProperty or Object.assign. */
function namesSetOn(object: string, code: string): string[] {
  const found = (pattern: string, text = code) =>
    [...text.matchAll(new RegExp(pattern, "g"))].map(([, name]) => name);
  const literals = found(String.raw`\.(?:assign|defineProperties)\(${object},(\{[^;]*)`);
  return [
    ...found(String.raw`${object}(?:\.|\[")([\w$]+)(?:"\])?(?:\?\?|\|\|)?=(?!=)`),
    ...found(String.raw`\.(?:defineProperty|set)\(${object},"([\w$]+)"`),
    ...found(String.raw`[{,]"?([\w$]+)"?[:(]`, literals.join(" ")),
  ].filter((name) => !/^\d/.test(name));
}

/**
 * The bare names that have to be looked up on the Worker's global object, and not on the page's.
 * Most are not globals at all, and esbuild changes a name only where no variable has it.
 */
export function globalNames(code: string, polyfills: string[], bindings: string[]): string[] {
  const mentioned = new Set(code.match(/[A-Za-z_$][\w$]*/g));
  const assigned = [
    ...namesSetOn(String.raw`\b(?:globalThis|self|global)`, code),
    // Any object may be the global one by another name. That is too little reason to slow a standard global, such as Math.
    ...namesSetOn(String.raw`(?<![\w$])[\w$]+`, code).filter((name) => !(name in globalThis)),
  ];
  return [
    ...REPLACED,
    ...polyfills.flatMap((polyfill) => exportsOf(polyfill) ?? []),
    ...[...HIDDEN, ...bindings].filter((name) => mentioned.has(name)),
    ...assigned,
  ].filter((name) => !NOT_VARIABLES.includes(name));
}

/** JavaScript's reserved words, and the names that esbuild or this build gives a meaning. */
const NOT_VARIABLES =
  `arguments await break case catch class const continue debugger default delete do else enum eval
  export exports extends false finally for function if implements import in instanceof interface let module new null
  package private protected public require return static super switch this throw true try typeof undefined var void
  while with yield __exportDefault __global __scope`.split(/\s+/);
