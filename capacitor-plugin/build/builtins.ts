// The modules that workerd supplies: node:* and cloudflare:*. Each becomes a polyfill, and whatever
// that lacks becomes a stand-in that throws when it is used.
import { builtinModules, isBuiltin } from "node:module";
import type { Plugin } from "esbuild";
import { exportsOf, POLYFILLS, specifier } from "./polyfills.js";
import type { Compile } from "./wrangler.js";

const SITE_MANIFEST = "__STATIC_CONTENT_MANIFEST";
const namespace = "workerd";

/** The full name of the module that `path` imports, if it is one of workerd's. */
function builtinName(path: string, { alias, compatibility }: Compile): string | undefined {
  if (alias?.[path]) return undefined;
  if (/^(node|cloudflare):/.test(path) || path === SITE_MANIFEST) return path;
  return compatibility.node && isBuiltin(path) ? `node:${path}` : undefined;
}

const polyfillOf = (builtin: string) => builtin.replace(":", "/");

/** Leaves the imports in the code under their full names, for `findImports` to read. */
export function externalBuiltins(compile: Compile): Plugin {
  return {
    name: "external-builtins",
    setup: (build) =>
      build.onResolve({ filter: /^[\w]/ }, (args) => {
        const path = builtinName(args.path, compile);
        return path ? { path, external: true } : undefined;
      }),
  };
}

/** For each builtin that the Worker imports, the members that it wants and the polyfill lacks. */
export type Imports = Map<string, Set<string>>;

/** An import or a `require` as esbuild prints it without spaces: what it binds, and the module. */
const IMPORT = /\bimport ?([\w$ ,{}*]+?) ?from"([^"]+)"|([\w$]+|\{[\w$,:]*\})=__require\("([^"]+)"\)/g;

export function findImports(code: string, builtins: string[]): Imports {
  const imports: Imports = new Map(builtins.map((builtin) => [builtin, new Set()]));
  for (const match of code.matchAll(IMPORT)) {
    const [clause, builtin] = match.slice(1).filter(Boolean);
    const supplied = exportsOf(polyfillOf(builtin));
    if (!supplied) continue;
    const [whole, list = ""] = clause.split("{");
    const named = list.split(",").flatMap((item) => item.match(/^[\w$]+/) ?? []);
    // A variable elsewhere may have the module's name, so only what Node has counts as a member.
    const local = whole.match(/([\w$]+),?$/)?.[1];
    const members = local ? nodeFunctions(builtin).filter((name) => code.includes(`${local}.${name}(`)) : [];
    for (const name of [...named, ...members]) {
      if (name !== "default" && !supplied.includes(name)) imports.get(builtin)?.add(name);
    }
  }
  return imports;
}

/** The modules that the code may ask for while it runs: each that it gives to a function, or names in full. */
export function requestedBuiltins(code: string): string[] | undefined {
  if (!/\b(getBuiltinModule|createRequire)\b|"node:module"/.test(code)) return undefined;
  const named = code.matchAll(
    /(?<!from|import)["`]((?:node|cloudflare):[\w/]+)["`]|(?<!import)\("([\w/]+)"\)/g,
  );
  const names = [...named].map(([, full, bare]) => full ?? `node:${bare}`);
  return [...new Set(names)].filter((name) => exportsOf(polyfillOf(name)));
}

/** A module that makes them known to `process.getBuiltinModule` and `createRequire`. */
export function registryModule(builtins: string[]): string {
  const modules = builtins.map((name, i) => `${JSON.stringify(name)}: m${i}`);
  return [
    `import { addBuiltins } from ${specifier("shared/builtins")};`,
    ...builtins.map((name, i) => `import m${i} from ${JSON.stringify(name)};`),
    `addBuiltins(${JSON.stringify(builtinModules)}, { ${modules} });`,
  ].join("\n");
}

/** The names for the build's warning. */
export function missingImports(imports: Imports): string[] {
  return [...imports].flatMap(([builtin, lacking]) => {
    if (!exportsOf(polyfillOf(builtin))) return [builtin];
    return lacking.size ? [`${builtin} (${[...lacking].sort().join(", ")})`] : [];
  });
}

export function polyfilledBuiltins(compile: Compile, imports: Imports): Plugin {
  return {
    name: "polyfilled-builtins",
    setup(build) {
      build.onResolve({ filter: /^[\w]/ }, ({ path, kind }) => {
        const builtin = builtinName(path, compile);
        return builtin
          ? { path: builtin, namespace, suffix: kind === "require-call" ? "?require" : "" }
          : undefined;
      });
      build.onLoad({ filter: /./, namespace }, ({ path, suffix }) => ({
        // `require` gives the default export, as it does under Wrangler.
        contents: suffix
          ? `import whole from ${JSON.stringify(path)}; module.exports = whole;`
          : moduleFor(path, imports.get(path) ?? new Set()),
        resolveDir: POLYFILLS,
      }));
    },
  };
}

function moduleFor(builtin: string, lacking: Set<string>): string {
  // Workers parse it as they load. Serving a file needs __STATIC_CONTENT too, which throws.
  if (builtin === SITE_MANIFEST) return 'export default "{}";';

  const name = JSON.stringify(builtin);
  const helpers = `import { missing, withMissing } from ${specifier("shared/missing")};`;
  const supplied = exportsOf(polyfillOf(builtin));
  // An import from CommonJS may have any name, and esbuild keeps the prototype that answers to all.
  if (!supplied) return `${helpers} module.exports = Object.create(missing(${name}));`;

  const absent = [...new Set([...lacking, ...nodeFunctions(builtin)])].filter(
    (name) => !supplied.includes(name),
  );
  const polyfill = specifier(polyfillOf(builtin));
  const whole = supplied.includes("default")
    ? "polyfill.default"
    : "/* @__PURE__ */ Object.assign({}, polyfill)";
  return [
    helpers,
    `import * as polyfill from ${polyfill}; export * from ${polyfill};`,
    `export default /* @__PURE__ */ withMissing(${name}, ${whole}, ${JSON.stringify(absent)});`,
    ...absent.map((member, i) => `const m${i} = /* @__PURE__ */ missing("${builtin}.${member}");`),
    `export { ${absent.map((member, i) => `m${i} as ${member}`)} };`,
  ].join("\n");
}

/** The public functions and classes that this Node has in the module. */
function nodeFunctions(builtin: string): string[] {
  if (!builtin.startsWith("node:")) return [];
  const properties = Object.getOwnPropertyDescriptors(process.getBuiltinModule(builtin) ?? {});
  return Object.keys(properties).filter(
    (name) =>
      /^[a-z]/i.test(name) && properties[name].enumerable && typeof properties[name].value === "function",
  );
}
