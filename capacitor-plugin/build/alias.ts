// Vite's `resolve.alias`, for the Worker's imports.
import { join } from "node:path";
import type { Plugin } from "esbuild";

export interface Aliases {
  entries: { find: string | RegExp; replacement: string }[];
  /** Vite also takes a path that starts with "/" to start from here. */
  root: string;
  /**
   * Whether Vite builds the deployed Worker too. If not, an alias may be meant for the page alone,
   * and serves only an import that would otherwise fail.
   */
  comeFirst: boolean;
}

function matches(find: string | RegExp, path: string): boolean {
  return typeof find === "string" ? path === find || path.startsWith(`${find}/`) : path.search(find) >= 0;
}

export function viteAliases({ entries, root, comeFirst }: Aliases): Plugin {
  const resolving = Symbol();
  return {
    name: "vite-aliases",
    setup: (build) =>
      build.onResolve({ filter: /./ }, async ({ path, kind, importer, resolveDir, pluginData }) => {
        const entry = pluginData !== resolving && entries.find(({ find }) => matches(find, path));
        if (!entry) return undefined;
        const aliased = path.replace(entry.find, entry.replacement);
        const fromRoot = aliased.startsWith("/") ? [join(root, aliased)] : [];
        for (const candidate of [...(comeFirst ? [] : [path]), aliased, ...fromRoot]) {
          const { errors, warnings, ...found } = await build.resolve(candidate, {
            kind,
            importer,
            resolveDir,
            pluginData: resolving,
          });
          if (errors.length === 0) return found;
        }
        return { errors: [{ text: `Could not resolve ${JSON.stringify(aliased)}, the alias of "${path}"` }] };
      }),
  };
}
