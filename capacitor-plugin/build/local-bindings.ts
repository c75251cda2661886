// The bindings that the device can make for itself, and the module that gives them to the Worker.
import { randomUUID } from "node:crypto";
import type { Unstable_Config } from "wrangler";
import { specifier } from "./polyfills.js";

/** A file of runtime/polyfills/bindings, and what its `create` is given. */
export interface Recipe {
  polyfill: string;
  settings: object;
}

/** By the binding's name. */
export function recipesIn(config: Unstable_Config): Map<string, Recipe> {
  const { version_metadata, assets, unsafe } = config;
  // While they were in beta, rate limiters were declared as unsafe.
  const beta = (unsafe?.bindings ?? []).filter(({ type }) => type === "ratelimit");
  const ratelimits = [...(config.ratelimits ?? []), ...(beta as unknown as Unstable_Config["ratelimits"])];
  const recipes = new Map<string, Recipe>();
  for (const { name, namespace_id, simple } of ratelimits) {
    const group = ratelimits.findIndex((other) => other.namespace_id === namespace_id);
    recipes.set(name, {
      polyfill: "rate-limiter",
      settings: { limit: simple.limit, period: simple.period, group },
    });
  }
  if (version_metadata) {
    const settings = { id: randomUUID(), timestamp: new Date().toISOString() };
    recipes.set(version_metadata.binding, { polyfill: "version", settings });
  }
  if (assets?.binding) {
    const { html_handling: html = "auto-trailing-slash", not_found_handling: notFound = "none" } = assets;
    recipes.set(assets.binding, { polyfill: "assets", settings: { html, notFound } });
  }
  return recipes;
}

/** A module that puts each into `env`, unless the app has passed its own. */
export function bindingsModule(recipes: [string, Recipe][]): string {
  const lines = recipes.map(([name, { polyfill, settings }], i) => {
    const key = JSON.stringify(name);
    return `import { create as b${i} } from ${specifier(`bindings/${polyfill}`)};
if (!(${key} in __scope.env)) __scope.env[${key}] = b${i}(${JSON.stringify(settings)});`;
  });
  return lines.join("\n");
}
