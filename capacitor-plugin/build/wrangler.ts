// Reads a Wrangler file with Wrangler's own reader. Ids and the values of vars stop here.
import { basename, dirname, resolve } from "node:path";
import type { BuildOptions } from "esbuild";
import type { Unstable_Config } from "wrangler";
import { type Context, readCloudflareConfig } from "./cloudflare-config.js";
import { type Compatibility, compatibilityOf, LATEST } from "./compatibility.js";
import { type Recipe, recipesIn } from "./local-bindings.js";
import { KV, SECRET } from "./policy.js";
import type { Rule } from "./rules.js";

export interface Project {
  /** Each binding's name, with Wrangler's name for its type. */
  bindings: Map<string, string>;
  /** For those that the device can make. */
  recipes: Map<string, Recipe>;
  crons: string[];
  compile: Compile;
}

/** What the file says about compiling the Worker's source. */
export interface Compile
  extends Pick<
    BuildOptions,
    "absWorkingDir" | "alias" | "define" | "tsconfig" | "jsxFactory" | "jsxFragment" | "keepNames"
  > {
  rules: Rule[];
  compatibility: Compatibility;
}

/** For a Worker with no Wrangler file. */
export function projectWithOnly(kvNames: string[]): Project {
  const compile = { rules: [], keepNames: true, compatibility: LATEST };
  return { bindings: new Map(kvNames.map((name) => [name, KV])), recipes: new Map(), crons: [], compile };
}

export async function readProject(path: string, context: Context): Promise<Project> {
  const isCode = basename(path) === "cloudflare.config.ts";
  // Wrangler takes a file with any other ending for an empty one, in which no binding would keep a route remote.
  if (!isCode && !/\.(toml|jsonc?)$/.test(path))
    throw new Error(
      `Cannot read ${path}: its name must end in .json, .jsonc or .toml, or be cloudflare.config.ts.`,
    );
  const wrangler = await import("wrangler");
  try {
    const config = isCode
      ? { ...wrangler.unstable_defaultWranglerConfig, ...(await readCloudflareConfig(path, context)) }
      : await wrangler.unstable_readConfig({ config: path }, { hideWarnings: true });
    const found = Object.entries(wrangler.unstable_convertConfigBindingsToStartWorkerBindings(config) ?? {});
    const bindings = new Map<string, string>(found.map(([name, { type }]) => [name, type]));
    if (config.site) bindings.set("__STATIC_CONTENT", "site");
    for (const name of config.secrets?.required ?? []) bindings.set(name, SECRET);
    const crons = config.triggers.crons ?? [];
    return { bindings, recipes: recipesIn(config), crons, compile: compileOf(config, dirname(path)) };
  } catch (cause) {
    const { message, location } = cause as Error & { location?: { line?: number } };
    throw new Error(`Cannot read ${path}${location?.line ? `, line ${location.line}` : ""}: ${message}`, {
      cause,
    });
  }
}

function compileOf(config: Unstable_Config, folder: string): Compile {
  return {
    absWorkingDir: folder,
    alias: config.alias,
    define: config.define,
    tsconfig: config.tsconfig && resolve(config.tsconfig),
    jsxFactory: config.jsx_factory,
    jsxFragment: config.jsx_fragment,
    keepNames: config.keep_names ?? true,
    rules: config.rules,
    compatibility: compatibilityOf(config.compatibility_date ?? "", config.compatibility_flags),
  };
}
