// kvwasm/vite.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Plugin, ViteDevServer } from "vite";
import type { Aliases } from "./alias.js";
import { DIST, HOST_MODULE, noticesPath, plan } from "./plugin.js";
import type { WorkersCapacitorPluginOptions } from "./types.js";
import { hookFirst } from "./vite-hook.js";

export type { RouteRule, WorkersCapacitorPluginOptions } from "./types.js";

/** With the usual NUL in front, it would be left out of source maps. */
const GENERATED = "virtual:kvwasm-host";

/** Supplies `workersCapacitor` with the Worker and its dispatch rules, and ships the wasm. */
export function workersCapacitorPlugin(options: WorkersCapacitorPluginOptions): Plugin[] {
  return [supplyHost(options), hookFirst()];
}

const nearestExisting = (path: string): string => (existsSync(path) ? path : nearestExisting(dirname(path)));

function supplyHost(options: WorkersCapacitorPluginOptions): Plugin {
  let root: string;
  let mode: string;
  let aliases: Aliases;
  let notices: string | undefined;
  let server: ViteDevServer | undefined;
  let isBroken = false;
  return {
    name: "kvwasm",
    enforce: "pre",

    // Pre-bundling would move the package away from its wasm, and hide kvwasm/capacitor from resolveId.
    config: () => ({ optimizeDeps: { exclude: ["kvwasm"] } }),

    configResolved(config) {
      root = config.configFile ? dirname(config.configFile) : config.root;
      mode = config.mode;
      config.server.fs.allow.push(DIST); // A linked package lies outside the project.
      const comeFirst = config.plugins.some(({ name }) => name === "vite-plugin-cloudflare");
      aliases = { entries: config.resolve.alias, root: config.root, comeFirst };
    },

    configureServer(given) {
      server = given;
    },

    async buildStart() {
      const { report, warning } = await plan(options, root, (file) => this.addWatchFile(file), mode);
      this.environment.logger.info(report);
      if (warning) this.warn(warning);
    },

    resolveId: (id) => (id === HOST_MODULE || id === GENERATED ? GENERATED : undefined),

    async load(id) {
      if (id !== GENERATED) return;
      const watch = (file: string) => {
        // The dev server would take a file that is not there yet for an import that fails.
        if (server && !existsSync(file)) server.watcher.add(nearestExisting(file));
        else this.addWatchFile(file);
      };
      isBroken = true;
      // Planned afresh, as a dev server outlives edits to the Wrangler file.
      const { generate } = await plan(options, root, watch, mode);
      const { code, map, warnings, ...generated } = await generate(aliases);
      isBroken = false;
      notices = generated.notices;
      for (const warning of warnings) this.warn(warning);
      return { code, map };
    },

    // Vite does not know what a module that failed to load depends on, so any change may have mended it.
    hotUpdate() {
      if (isBroken && this.environment.name === "client") this.environment.hot.send({ type: "full-reload" });
    },

    generateBundle(_, files) {
      if (notices)
        this.emitFile({ type: "asset", fileName: noticesPath(Object.keys(files)), source: notices });
    },
  };
}
