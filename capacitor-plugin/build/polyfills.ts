// The polyfills that the package ships in dist/polyfills, built from runtime/polyfills.
import { readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";

export const POLYFILLS = join(import.meta.dirname, "polyfills");

interface Index {
  /** What each polyfill exports, by a name such as "node/util". */
  exports: Record<string, string[] | undefined>;
  /** The npm packages that are bundled into each file. */
  libraries: Record<string, string[] | undefined>;
  licences: Record<string, string>;
}

const index: Index = JSON.parse(readFileSync(join(POLYFILLS, "index.json"), "utf8"));

/** Is undefined if there is no such polyfill. */
export function exportsOf(polyfill: string): string[] | undefined {
  return index.exports[polyfill];
}

/** The polyfill's path, quoted for an import in generated code. */
export function specifier(polyfill: string): string {
  return JSON.stringify(join(POLYFILLS, `${polyfill}.js`));
}

/** The licence of each library that is in those of `files` that are ours. */
export function licencesOf(files: string[]): string[] {
  const names = files.flatMap(
    (file) => index.libraries[relative(POLYFILLS, file).replaceAll(sep, "/")] ?? [],
  );
  return [...new Set(names)].sort().map((name) => `${name}\n\n${index.licences[name]}`);
}
