// Imports of text, data and wasm files, by the Wrangler file's `rules`.
import { readFile } from "node:fs/promises";
import { relative, resolve } from "node:path";
import type { OnLoadResult, Plugin, PluginBuild } from "esbuild";
import { WASM_IMPORT, wasmFile, wasmImport } from "./wasm.js";

export interface Rule {
  type: string;
  globs: string[];
}

/** Wrangler applies these after the file's own. */
const DEFAULT_RULES: Rule[] = [
  { type: "Text", globs: ["**/*.txt", "**/*.html", "**/*.sql"] },
  { type: "Data", globs: ["**/*.bin"] },
  { type: "CompiledWasm", globs: ["**/*.wasm", "**/*.wasm?module"] },
];

/** Vite's, and so that of a Worker that Cloudflare's Vite plugin builds. */
const RAW: Rule = { type: "Text", globs: ["*?raw"] };

const bytes = (file: Buffer) => `Uint8Array.from(atob("${file.toString("base64")}"), (c) => c.charCodeAt(0))`;

/** What workerd gives for each type of module. */
const LOADERS: Record<string, (file: Buffer) => OnLoadResult> = {
  Text: (file) => ({ contents: `export default ${JSON.stringify(file.toString())};` }),
  Data: (file) => ({ contents: `export default ${bytes(file)}.buffer;` }),
  CompiledWasm: (file) => ({ contents: `export default await WebAssembly.compile(${bytes(file)});` }),
};

/** Wrangler matches a glob against the import as it is written, and lets `*` cross folders. */
function patternOf(glob: string): RegExp {
  return new RegExp(`^${glob.replace(/[$()+.?[\\\]^{|}]/g, "\\$&").replace(/\*+/g, ".*")}$`);
}

export function moduleRules(rules: Rule[], watch: (file: string) => void): Plugin {
  const resolving = Symbol();
  return {
    name: "module-rules",
    setup(build) {
      for (const { type, globs } of [RAW, ...rules, ...DEFAULT_RULES].filter(({ type }) => type in LOADERS)) {
        for (const glob of globs) {
          build.onResolve({ filter: patternOf(glob) }, async ({ path, kind, resolveDir, pluginData }) => {
            if (pluginData === resolving) return undefined;
            const found = await build.resolve(path.split("?")[0], {
              kind,
              resolveDir,
              pluginData: resolving,
            });
            if (found.errors.length) return { errors: found.errors };
            watch(found.path);
            const file = relative(rootOf(build), found.path); // esbuild may write it into the app.
            return type === "CompiledWasm"
              ? { path: wasmImport(file), external: true }
              : { path: file, namespace: type };
          });
        }
      }
      loadModules(build);
    },
  };
}

/** Bundles the wasm files that `moduleRules` left out. */
export const linkWasm: Plugin = {
  name: "link-wasm",
  setup(build) {
    build.onResolve({ filter: WASM_IMPORT }, ({ path }) => ({
      path: wasmFile(path),
      namespace: "CompiledWasm",
    }));
    loadModules(build);
  },
};

const rootOf = (build: PluginBuild) => build.initialOptions.absWorkingDir ?? ".";

function loadModules(build: PluginBuild): void {
  for (const [namespace, load] of Object.entries(LOADERS)) {
    build.onLoad({ filter: /./, namespace }, async ({ path }) =>
      load(await readFile(resolve(rootOf(build), path))),
    );
  }
}
