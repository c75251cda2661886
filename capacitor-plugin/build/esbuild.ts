// kvwasm/esbuild.

import { hash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Message, Plugin, PluginBuild } from "esbuild";
import { DIST, type Generated, HOOK_MODULE, HOST_MODULE, noticesPath, plan } from "./plugin.js";
import { inlineMap } from "./source-map.js";
import type { WorkersCapacitorPluginOptions } from "./types.js";

export type { RouteRule, WorkersCapacitorPluginOptions } from "./types.js";

const namespace = "kvwasm";

/** Supplies `workersCapacitor` with the Worker and its dispatch rules, and ships the wasm. */
export function workersCapacitorPlugin(options: WorkersCapacitorPluginOptions): Plugin {
  return {
    name: "kvwasm",
    setup(build) {
      // Every file then imports it first, in a Web Worker's entry too.
      build.initialOptions.inject = [HOOK_MODULE, ...(build.initialOptions.inject ?? [])];
      supplyHost(build, options);
      shipWasm(build);
    },
  };
}

function supplyHost(build: PluginBuild, options: WorkersCapacitorPluginOptions): void {
  const { absWorkingDir = process.cwd(), logLevel = "info" } = build.initialOptions;
  const files = new Set<string>();
  let module: Generated | undefined;

  // At the start, so that a bad policy fails the build whatever the app imports.
  build.onStart(async () => {
    module = undefined;
    try {
      const { report, warning, generate } = await plan(options, absWorkingDir, (file) => files.add(file));
      if (!["warning", "error", "silent"].includes(logLevel)) console.info(report);
      module = await generate();
      return { warnings: [warning ?? [], module.warnings].flat().map((text) => ({ text })) };
    } catch (error) {
      // Returned, not thrown, or esbuild would bury the message under a stack trace.
      const { errors, message } = error as Error & { errors?: Message[] };
      return { errors: errors ?? [{ text: message }] };
    }
  });

  build.onResolve({ filter: new RegExp(`^${HOST_MODULE}$`) }, () => ({ path: "host", namespace }));
  build.onLoad({ filter: /^host$/, namespace }, () => {
    // Without a module the build has failed already, but watch mode still needs the files.
    const { code = "export let workersCapacitor;", map } = module ?? {};
    return { contents: map ? code + inlineMap(map) : code, resolveDir: DIST, watchFiles: [...files] };
  });
  shipNotices(build, () => module?.notices);
}

function shipNotices(build: PluginBuild, notices: () => string | undefined): void {
  const { absWorkingDir = process.cwd(), outdir, outfile } = build.initialOptions;
  if (!outdir && !outfile) return; // The bundle goes to stdout.
  build.initialOptions.metafile = true;
  build.onEnd(async ({ metafile, outputFiles }) => {
    const text = notices();
    if (!text || !metafile) return;
    const path = resolve(absWorkingDir, noticesPath(Object.keys(metafile.outputs)));
    if (!outputFiles) return writeFile(path, text);
    outputFiles.push({ path, text, contents: Buffer.from(text), hash: hash("sha256", text) });
  });
}

const WASM_URL = 'new URL("./kv.wasm", import.meta.url)';

/** esbuild does not see an asset in `new URL(…, import.meta.url)`, so that becomes an import. */
function shipWasm(build: PluginBuild): void {
  // A classic script has no import.meta, and knows its address only while it first runs.
  const script =
    build.initialOptions.format === "esm"
      ? "import.meta.url"
      : "document.currentScript?.src || document.baseURI";

  build.onLoad({ filter: /[\\/]dist[\\/][^\\/]+\.js$/, namespace: "file" }, async ({ path }) => {
    const source = path.startsWith(DIST) ? await readFile(path, "utf8") : "";
    if (!source.includes(WASM_URL)) return;
    const prelude = `import __wasm from "kvwasm:wasm"; const __script = ${script};`;
    return { contents: prelude + source.replaceAll(WASM_URL, "new URL(__wasm, __script)") };
  });
  build.onResolve({ filter: /^kvwasm:wasm$/ }, () => ({ path: "kv.wasm", namespace }));
  build.onLoad({ filter: /^kv\.wasm$/, namespace }, async () => ({
    contents: await readFile(join(DIST, "kv.wasm")),
    loader: "file",
  }));
}
