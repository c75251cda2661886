// The build plugin, less what is particular to Vite or esbuild. It stands a generated module in
// for kvwasm/capacitor: the same host, with the routes and the Worker already supplied.
import { readFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import type { Aliases } from "./alias.js";
import { bundleWorker, EVALUATE } from "./bundle.js";
import { checkOptions } from "./options.js";
import { decide, type Policy } from "./policy.js";
import type { WorkersCapacitorPluginOptions } from "./types.js";
import { projectWithOnly, readProject } from "./wrangler.js";

export const HOST_MODULE = "kvwasm/capacitor";

/** The package's flat dist/ folder, which holds this file, the host and kv.wasm. */
export const DIST = join(import.meta.dirname, sep);

/** Importing it installs the hook for good. */
export const HOOK_MODULE = resolve(DIST, "hook.js");

export const NOTICES_FILE = "kvwasm-NOTICES.txt";

/** The module that stands in for kvwasm/capacitor. */
export interface Generated {
  code: string;
  map?: string;
  /** The licences of the code that kvwasm puts into the app, which ask to travel with it. */
  notices: string;
  warnings: string[];
}

export interface BuildPlan extends Policy {
  generate(aliases?: Aliases): Promise<Generated>;
}

/**
 * Decides where each route runs, or throws what is wrong. Paths are relative to `root`.
 * `watch` hears of each file that is read, also of one that turns out to be broken.
 */
export async function plan(
  options: WorkersCapacitorPluginOptions,
  root: string,
  watch: (file: string) => void,
  mode = process.env.CLOUDFLARE_ENV,
): Promise<BuildPlan> {
  checkOptions(options);
  const { workerConfig, execution = "network", kvExecution = {}, localBindings = [] } = options;
  const config = workerConfig && execution !== "network" && resolve(root, workerConfig);
  if (config) watch(config);
  const project = config
    ? await readProject(config, { mode, watch })
    : projectWithOnly(Object.keys(kvExecution));
  const policy = decide(options, project);

  const hostModule = (evaluate: string) => `
import ${JSON.stringify(HOOK_MODULE)};
import { hostBundled } from ${JSON.stringify(resolve(DIST, "bundled.js"))};
export const workersCapacitor = (options) => hostBundled(options, ${JSON.stringify(policy.manifest)}, ${evaluate});
`;
  async function generate(aliases?: Aliases): Promise<Generated> {
    if (!policy.manifest.routes.length)
      return { code: hostModule("undefined"), notices: notices([]), warnings: [] };
    const entry = resolve(root, options.worker);
    const { code, map, licences, missing } = await bundleWorker(entry, project, {
      localBindings,
      aliases,
      watch,
    });
    const warnings = missing.length ? [missingWarning(missing)] : [];
    return { code: code + hostModule(EVALUATE), map, notices: notices(licences), warnings };
  }
  return { ...policy, generate };
}

function notices(licences: string[]): string {
  return [readFileSync(join(DIST, "NOTICES.txt"), "utf8"), ...licences].join("\n----\n\n");
}

/** Where the notices go among a build's files: beside the wasm, or else beside the first. */
export function noticesPath(files: string[]): string {
  const beside = files.find((file) => /\bkv[^\\/]*\.wasm$/.test(file)) ?? files[0];
  return join(dirname(beside), NOTICES_FILE).replaceAll("\\", "/");
}

function missingWarning(missing: string[]): string {
  return (
    `The Worker uses what the device does not have: ${missing.join("; ")}. ` +
    "A local route throws if it gets that far, so leave such routes out of `execution`."
  );
}
