// Bundles the Worker on its own, with Wrangler's settings, so that a library which the page also uses gets
// a copy that sees the Worker's globals. The result is one function, which each host calls once.
//
// It takes two passes. The first shows what the Worker uses, and the second adds the polyfills for that.
// A Worker that imports wasm needs a third.
import { dirname, parse, resolve } from "node:path";
import type { BuildOptions, OutputFile, Plugin } from "esbuild";
import { type Aliases, viteAliases } from "./alias.js";
import {
  externalBuiltins,
  findImports,
  missingImports,
  polyfilledBuiltins,
  registryModule,
  requestedBuiltins,
} from "./builtins.js";
import { chooseGlobals, globalNames, installer, missingGlobals } from "./globals.js";
import { bindingsModule } from "./local-bindings.js";
import { MARK_LOCALE_METHODS, redirectLocaleCalls } from "./locale-calls.js";
import { lowerAwait } from "./lower-await.js";
import { VARS } from "./policy.js";
import { licencesOf, POLYFILLS } from "./polyfills.js";
import { linkWasm, moduleRules } from "./rules.js";
import { inlineMap } from "./source-map.js";
import { awaitedFiles } from "./unresolved.js";
import { WASM_IMPORT, withoutSourceImports } from "./wasm.js";
import type { Compile, Project } from "./wrangler.js";

/** The name of that function. */
export const EVALUATE = "evaluateWorker";

export interface Bundle {
  code: string;
  map: string;
  /** Those of the libraries in the polyfills that it got. */
  licences: string[];
  /** What the Worker uses that the device lacks. */
  missing: string[];
}

/** The code says `__global`, which none of its variables can hide. A `define` may still say `globalThis`. */
const PARAMETERS = "__scope, __exportDefault, __global = __scope.global, globalThis = __global";

/** With no imports or exports left, a module is also the body of an async function. */
const LAST_PASS = {
  banner: { js: `const ${EVALUATE} = async (${PARAMETERS}) => {` },
  footer: { js: "};" },
  // Wrangler's is newer, but iOS 15 would refuse the whole file for one regular expression with the `v` flag.
  target: "es2022",
};

export interface BundleOptions {
  localBindings: readonly string[];
  aliases: Aliases | undefined;
  watch(file: string): void;
}

export async function bundleWorker(entry: string, project: Project, options: BundleOptions): Promise<Bundle> {
  const { build } = await import("esbuild");
  const { localBindings, aliases, watch } = options;
  const { compile } = project;
  const { compatibility } = compile;
  const shared = sharedOptions(entry, compile);
  const cwd = shared.absWorkingDir;

  watch(entry);
  // As for Wrangler, a Worker with no default export is one that listens for events.
  const alone = await build({ ...shared, entryPoints: [entry], bundle: false, alias: undefined });
  const isModule = alone.metafile.outputs["worker.js"].exports.includes("default");
  // `"sideEffects": false` in the project would drop a plain import of such a Worker.
  const path = JSON.stringify(entry);
  const source = isModule ? `import worker from ${path}; __exportDefault(worker);` : `await import(${path});`;
  const rules = moduleRules(compile.rules, watch);
  const aliasing = aliases ? [viteAliases(aliases)] : [];

  const survey = await build({
    ...shared,
    stdin: { contents: source, resolveDir: cwd },
    minifyWhitespace: true,
    legalComments: "none",
    plugins: [rules, externalBuiltins(compile), ...aliasing, reportFiles(watch)],
  }).catch((error) => {
    for (const file of awaitedFiles(error, cwd)) watch(file);
    throw error;
  });
  const code = survey.outputFiles[0].text;
  if (!isModule && !code.includes("addEventListener")) {
    throw new Error(`${entry} is not a Worker: it has no "default" export and no "fetch" listener.`);
  }
  const external = survey.metafile.outputs["worker.js"].imports.map(({ path }) => path);
  const builtins = external.filter((path) => !WASM_IMPORT.test(path));
  const hasWasm = builtins.length < external.length;
  const imports = findImports(code, builtins);
  const requested = requestedBuiltins(code);
  const usesContext = [...builtins, ...(requested ?? [])].includes("node:async_hooks");
  const globals = chooseGlobals(code + JSON.stringify(requested ?? ""), compatibility);
  if (usesContext) globals.push("globals/timers", "globals/streams");
  if (!isModule) globals.push("globals/service-worker");
  const names = globalNames(code, globals, [...project.bindings.keys()]);
  const usesLocale = globals.includes("globals/locale-methods");

  // These run before the Worker, in this order.
  const preludes = {
    "kvwasm:bindings": bindingsModule([...project.recipes].filter(([name]) => localBindings.includes(name))),
    "kvwasm:globals": installer(globals),
    "kvwasm:builtins": requested ? registryModule(requested) : "",
  };
  const first = Object.keys(preludes).map((name) => `import "${name}";`);
  const bindings = [...project.bindings].filter(([, type]) => !VARS.includes(type)).map(([name]) => name);

  const { outputFiles, metafile } = await build({
    ...shared,
    stdin: { contents: `${first.join(" ")} ${source}`, resolveDir: cwd },
    ...(!hasWasm && LAST_PASS),
    ...(usesLocale && MARK_LOCALE_METHODS),
    define: {
      ...Object.fromEntries(names.map((name) => [name, `__global.${name}`])),
      globalThis: "__global",
      __bindings: JSON.stringify(bindings),
      __populateProcessEnv: `${compatibility.populateProcessEnv}`,
      __nodeVersion: JSON.stringify(compatibility.nodeVersion),
      ...shared.define,
    },
    plugins: [virtual(preludes), rules, polyfilledBuiltins(compile, imports), ...aliasing],
    sourcemap: "external",
  });

  const bundled = hasWasm ? await withWasm(outputOf(outputFiles), cwd) : outputOf(outputFiles);
  const final = usesContext ? await lowerAwait(bundled) : bundled;
  const map = JSON.parse(final.map);
  // The modules that the build writes hold paths of this machine.
  const isWritten = (i: number) => /^(<stdin>|[\w-]{2,}:)/.test(map.sources[i]);
  map.sourcesContent = map.sourcesContent.map((text: string, i: number) => (isWritten(i) ? "" : text));
  map.sources = map.sources.map((source: string) => resolve(cwd, source));
  const inputs = Object.entries(metafile.outputs["worker.js"].inputs).filter(
    ([, input]) => input.bytesInOutput,
  );
  return {
    code: usesLocale ? redirectLocaleCalls(final.code) : final.code,
    map: JSON.stringify(map),
    licences: licencesOf(inputs.map(([path]) => resolve(cwd, path))),
    missing: [...missingImports(imports), ...missingGlobals(code)],
  };
}

type Output = Pick<Bundle, "code" | "map">;

function outputOf(files: OutputFile[]): Output {
  const text = (name: string) => files.find(({ path }) => path.endsWith(name))?.text ?? "";
  return { code: text("worker.js"), map: text("worker.js.map") };
}

async function withWasm({ code, map }: Output, absWorkingDir: string): Promise<Output> {
  const { build } = await import("esbuild");
  // Without an export, a library's `typeof module` would have esbuild take it all for CommonJS.
  const contents = `${withoutSourceImports(code)}export {};\n${inlineMap(map)}`;
  const { outputFiles } = await build({
    ...IN_MEMORY,
    ...LAST_PASS,
    absWorkingDir,
    stdin: { contents, resolveDir: absWorkingDir },
    plugins: [linkWasm],
    sourcemap: "external",
  });
  return outputOf(outputFiles);
}

const IN_MEMORY = {
  bundle: true,
  format: "esm",
  outfile: "worker.js",
  metafile: true,
  write: false,
  logLevel: "silent",
} satisfies BuildOptions;

/** The options that Wrangler gives esbuild. */
function sharedOptions(entry: string, { rules, compatibility, ...fromFile }: Compile) {
  const mode = JSON.stringify(process.env.NODE_ENV || "production");
  return {
    ...fromFile,
    ...IN_MEMORY,
    absWorkingDir: fromFile.absWorkingDir ?? dirname(entry),
    target: "esnext",
    conditions: ["workerd", "worker", "browser"],
    loader: { ".js": "jsx", ".mjs": "jsx", ".cjs": "jsx" },
    define: {
      "navigator.userAgent": '"Cloudflare-Workers"',
      "process.env.NODE_ENV": mode,
      "global.process.env.NODE_ENV": mode,
      "globalThis.process.env.NODE_ENV": mode,
      ...(compatibility.importMeta && importMeta(`/bundle/${parse(entry).name}.js`)),
      ...fromFile.define,
    },
  } satisfies BuildOptions;
}

/** Wrangler uploads one module, so all of the Worker's files have the same `import.meta`. */
function importMeta(filename: string): Record<string, string> {
  const meta = { url: new URL(filename, "file:///").href, filename, dirname: "/bundle", main: true };
  return { "import.meta": JSON.stringify(meta), "import.meta.env": "import.meta.env" }; // The last is Vite's.
}

function virtual(modules: Record<string, string>): Plugin {
  const filter = new RegExp(`^(${Object.keys(modules).join("|")})$`);
  return {
    name: "virtual",
    setup(build) {
      build.onResolve({ filter }, ({ path }) => ({ path, namespace: "virtual" }));
      build.onLoad({ filter, namespace: "virtual" }, ({ path }) => ({
        contents: modules[path],
        resolveDir: POLYFILLS,
      }));
    },
  };
}

function reportFiles(watch: (file: string) => void): Plugin {
  return {
    name: "report-files",
    setup: (build) => build.onLoad({ filter: /./, namespace: "file" }, ({ path }) => void watch(path)),
  };
}
