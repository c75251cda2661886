// Turns `x.toLocaleString(…)` into a call by a symbol; runtime/polyfills/globals/locale-methods.ts says why.
// esbuild marks each use of the property, so the same words in a string or a comment are left alone.
import { LOCALE_AT } from "../runtime/names.js";

const METHODS = Object.keys(LOCALE_AT);

/** It is as long as the name, so that the source map holds. */
const marked = (name: string) => `${name.slice(0, -2)}$$`;

export const USES_LOCALE_METHODS = new RegExp(`\\.(${METHODS.join("|")})\\(`);

/** Options for esbuild. */
export const MARK_LOCALE_METHODS = {
  mangleProps: new RegExp(`^(${METHODS.join("|")})$`),
  mangleCache: Object.fromEntries(METHODS.map((name) => [name, marked(name)])),
};

export function redirectLocaleCalls(code: string): string {
  const redirected = METHODS.reduce((text, name, i) => {
    const call = new RegExp(`(?<!\\bsuper)(\\?)?\\.${name.slice(0, -2)}\\$\\$(?=\\()`, "g");
    const bySymbol = (found: string, optional?: string) =>
      `${optional ? "?." : ""}[__locale${i}]`.padEnd(found.length);
    return text.replace(call, bySymbol).replaceAll(marked(name), name);
  }, code);
  // At the end, where it moves no line. The Worker's function is called after it.
  const keys = METHODS.map((name, i) => `__locale${i} = Symbol.for("kvwasm.${name}")`);
  return `${redirected}const ${keys.join(", ")};\n`;
}
