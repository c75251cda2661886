// kvwasm/vite.
import { dirname } from "node:path";
import type { Plugin } from "vite";
import { DIST, HOST_MODULE, noticesPath, plan } from "./plugin.js";
import type { WorkersCapacitorPluginOptions } from "./types.js";
import { hookFirst } from "./vite-hook.js";

export type { RouteRule, WorkersCapacitorPluginOptions } from "./types.js";

const GENERATED = "\0kvwasm-host";

/** Supplies `workersCapacitor` with the Worker and its dispatch rules, and ships the wasm. */
export function workersCapacitorPlugin(options: WorkersCapacitorPluginOptions): Plugin[] {
  return [supplyHost(options), hookFirst()];
}

function supplyHost(options: WorkersCapacitorPluginOptions): Plugin {
  let root: string;
  let notices: string | undefined;
  return {
    name: "kvwasm",
    enforce: "pre",

    // Pre-bundling would move the package away from its wasm, and hide kvwasm/capacitor from resolveId.
    config: () => ({ optimizeDeps: { exclude: ["kvwasm"] } }),

    configResolved(config) {
      root = config.configFile ? dirname(config.configFile) : config.root;
      config.server.fs.allow.push(DIST); // A linked package lies outside the project.
    },

    async buildStart() {
      const { report, warning } = await plan(options, root, (file) => this.addWatchFile(file));
      this.environment.logger.info(report);
      if (warning) this.warn(warning);
    },

    resolveId: (id) => (id === HOST_MODULE ? GENERATED : undefined),

    async load(id) {
      if (id !== GENERATED) return;
      // Planned afresh, as a dev server outlives edits to the Wrangler file.
      const { generate } = await plan(options, root, (file) => this.addWatchFile(file));
      const { code, map, warnings, ...generated } = await generate();
      notices = generated.notices;
      for (const warning of warnings) this.warn(warning);
      return { code, map };
    },

    generateBundle(_, files) {
      if (notices)
        this.emitFile({ type: "asset", fileName: noticesPath(Object.keys(files)), source: notices });
    },
  };
}
