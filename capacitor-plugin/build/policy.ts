// Turns `execution`, `kvExecution` and the Wrangler file's bindings into local and remote routes.
import { covers, type Route } from "../http/routes.js";
import type { Manifest } from "../runtime/env.js";
import type { RouteRule, WorkersCapacitorPluginOptions } from "./types.js";

export interface Policy {
  /** It has no routes when none can run on the device. */
  manifest: Manifest;
  /** A line for each route: where it runs, and why. */
  report: string;
  warning?: string;
}

interface Decision extends Route {
  why: string;
}

export const KV = "kv_namespace";
export const SECRET = "secret";
/** The app may pass these in `env`. */
const VARS = ["plain_text", "json", SECRET];

const NO_MANIFEST: Manifest = { routes: [], localKV: [], serverBindings: [], vars: [] };
const UNLISTED: Decision = { path: "anything else", place: "remote", why: "is not listed" };

/** `bindings` maps each name in the Wrangler file to its type. */
export function decide(options: WorkersCapacitorPluginOptions, bindings: Map<string, string>): Policy {
  const { execution = "network", kvExecution = {} } = options;
  const localKV = Object.keys(kvExecution).filter((name) => kvExecution[name] === "local");
  if (execution === "network") {
    const report = 'kvwasm: every request goes to the deployed Worker, as execution is "network".';
    return { manifest: NO_MANIFEST, report, warning: localKV.length ? cure(localKV) : undefined };
  }

  checkKV(Object.keys(kvExecution), bindings);
  const vars = [...bindings].filter(([, type]) => VARS.includes(type)).map(([name]) => name);
  const serverBindings = [...bindings.keys()].filter(
    (name) => !vars.includes(name) && !localKV.includes(name),
  );
  const rules = execution === "local" ? [{ path: "/*" }] : execution;
  const routes = narrowestFirst(rules.map((rule) => decideRoute(rule, bindings, serverBindings)));

  const report = table(execution === "local" ? routes : [...routes, UNLISTED]);
  if (routes.every(({ place }) => place === "remote"))
    return { manifest: NO_MANIFEST, report, warning: cure(localKV) };
  return {
    manifest: { routes: routes.map(({ why, ...route }) => route), localKV, serverBindings, vars },
    report,
  };
}

function checkKV(named: string[], bindings: Map<string, string>): void {
  const declared = [...bindings.keys()].filter((name) => bindings.get(name) === KV);
  const faults = [
    ...named
      .filter((name) => !declared.includes(name))
      .map((name) => `kvExecution names ${name}, which is not a KV namespace in the Wrangler file.`),
    ...declared
      .filter((name) => !named.includes(name))
      .map((name) => `kvExecution must say whether the KV namespace ${name} is "local" or "remote".`),
  ];
  if (faults.length) throw new Error(faults.join("\n"));
}

function decideRoute(rule: RouteRule, bindings: Map<string, string>, serverBindings: string[]): Decision {
  const used = rule.bindings ?? [...bindings.keys()];
  const unknown = used.find((name) => !bindings.has(name));
  if (unknown !== undefined)
    throw new Error(`The route ${rule.path} lists ${unknown}, which the Wrangler file does not bind.`);

  const route = { path: rule.path, method: rule.method?.toUpperCase() };
  // A secret is the deployed Worker's if the route lists it. Otherwise the app may pass one of its own.
  const needs = used
    .filter((name) => serverBindings.includes(name) || (rule.bindings && bindings.get(name) === SECRET))
    .map((name) => `${name} (${bindings.get(name) === KV ? "remote KV" : bindings.get(name)})`);
  if (needs.length) {
    const verb = rule.bindings ? "uses" : "lists no bindings, so it may use";
    return { ...route, place: "remote", why: `${verb} ${needs.join(", ")}` };
  }
  const kv = used.filter((name) => bindings.get(name) === KV);
  return {
    ...route,
    place: "local",
    why: kv.length ? `uses only local KV: ${kv.join(", ")}` : "uses no bindings",
  };
}

/** The first match decides, so a route goes ahead of any that would hide it altogether. */
function narrowestFirst(routes: Decision[]): Decision[] {
  const ordered: Decision[] = [];
  for (const route of routes) {
    const wider = ordered.find((earlier) => covers(earlier, route));
    if (wider && covers(route, wider) && wider.place !== route.place) {
      throw new Error(
        `The route ${route.path} is listed twice: once it ${wider.why}, and once it ${route.why}.`,
      );
    }
    ordered.splice(wider ? ordered.indexOf(wider) : ordered.length, 0, route);
  }
  return ordered;
}

function cure([name = "KV"]: string[]): string {
  return (
    "No route can run on the device, so every request goes to the deployed Worker. List the routes that " +
    `use only local KV, with their bindings: execution: [{ path: "/api/notes/*", bindings: ["${name}"] }]`
  );
}

function table(routes: Decision[]): string {
  const names = routes.map(({ method, path }) => (method ? `${method} ${path}` : path));
  const width = Math.max(...names.map((name) => name.length));
  const rows = routes.map(({ place, why }, i) => `  ${names[i].padEnd(width)}  ${place.padEnd(6)}  ${why}`);
  return ["kvwasm: where each route runs", ...rows].join("\n");
}
