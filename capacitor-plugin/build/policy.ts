// Turns `execution`, `kvExecution`, `localBindings` and the Wrangler file's bindings into local and remote routes.
import { covers, type Route } from "../http/routes.js";
import type { Manifest } from "../runtime/env.js";
import type { RouteRule, WorkersCapacitorPluginOptions } from "./types.js";
import type { Project } from "./wrangler.js";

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
export const VARS = ["plain_text", "json", SECRET];
/** The build suggests `localBindings` for these, as a Worker loses no data by them. */
const EASILY_LOCAL = ["ratelimit", "unsafe_ratelimit", "version_metadata", "assets", "analytics_engine"];

const NO_MANIFEST: Manifest = { routes: [], localKV: [], appBindings: [], serverBindings: [], vars: [] };
const UNLISTED: Decision = { path: "anything else", place: "remote", why: "is not listed" };

export function decide(
  options: WorkersCapacitorPluginOptions,
  { bindings, recipes, crons }: Project,
): Policy {
  const { execution = "network", kvExecution = {}, localBindings = [] } = options;
  const localKV = Object.keys(kvExecution).filter((name) => kvExecution[name] === "local");
  if (execution === "network") {
    const report = 'kvwasm: every request goes to the deployed Worker, as execution is "network".';
    return { manifest: NO_MANIFEST, report, warning: localKV.length ? cure(localKV) : undefined };
  }

  checkKV(Object.keys(kvExecution), bindings);
  checkLocalBindings(localBindings, bindings);
  const vars = [...bindings].filter(([, type]) => VARS.includes(type)).map(([name]) => name);
  const local = [...localKV, ...localBindings];
  const serverBindings = [...bindings.keys()].filter((name) => !vars.includes(name) && !local.includes(name));
  const rules = execution === "local" ? [{ path: "/*" }] : execution;
  const routes = narrowestFirst(rules.map((rule) => decideRoute(rule, bindings, local)));

  const report = table(execution === "local" ? routes : [...routes, UNLISTED]);
  if (routes.every(({ place }) => place === "remote"))
    return { manifest: NO_MANIFEST, report, warning: cure(localKV) };
  const appBindings = localBindings.filter((name) => !recipes.has(name) && !vars.includes(name));
  return {
    manifest: {
      routes: routes.map(({ why, ...route }) => route),
      localKV,
      appBindings,
      serverBindings,
      vars,
    },
    report: crons.length > 0 ? `${report}\n${aboutCrons(crons)}` : report,
  };
}

function aboutCrons(crons: string[]): string {
  return (
    `kvwasm: triggers.crons (${crons.join("; ")}) run only in the cloud, with the cloud's KV, ` +
    `unless the app calls runtime.scheduled(${JSON.stringify(crons[0])}).`
  );
}

function checkLocalBindings(names: readonly string[], bindings: Map<string, string>): void {
  for (const name of names) {
    if (!bindings.has(name))
      throw new Error(`localBindings names ${name}, which the Wrangler file does not bind.`);
    if (bindings.get(name) === KV)
      throw new Error(`localBindings names the KV namespace ${name}: use kvExecution for that.`);
  }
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

function decideRoute(rule: RouteRule, bindings: Map<string, string>, local: string[]): Decision {
  const used = rule.bindings ?? [...bindings.keys()];
  const unknown = used.find((name) => !bindings.has(name));
  if (unknown !== undefined)
    throw new Error(`The route ${rule.path} lists ${unknown}, which the Wrangler file does not bind.`);

  const route = { path: rule.path, method: rule.method?.toUpperCase() };
  const typeOf = (name: string) => bindings.get(name) as string;
  // A secret is the deployed Worker's if the route lists it. Otherwise the app may pass one of its own.
  const needsServer = (name: string) =>
    !VARS.includes(typeOf(name)) || (rule.bindings && typeOf(name) === SECRET);
  const needs = used.filter((name) => !local.includes(name) && needsServer(name));
  if (needs.length > 0) {
    const verb = rule.bindings ? "uses" : "lists no bindings, so it may use";
    const list = needs
      .map((name) => `${name} (${typeOf(name) === KV ? "remote KV" : typeOf(name)})`)
      .join(", ");
    const isEasy = needs.every((name) => EASILY_LOCAL.includes(typeOf(name)));
    const hint = `; to run it on the device, add localBindings: ${JSON.stringify(needs).replaceAll(",", ", ")}`;
    return { ...route, place: "remote", why: `${verb} ${list}${isEasy ? hint : ""}` };
  }
  const names = used.filter((name) => local.includes(name));
  const kind = names.every((name) => typeOf(name) === KV) ? "KV" : "bindings";
  return {
    ...route,
    place: "local",
    why: names.length ? `uses only local ${kind}: ${names.join(", ")}` : "uses no bindings",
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
    `use only local KV, with their bindings: execution: [{ path: "/api/notes/*", bindings: ["${name}"] }]. ` +
    "Or name the Worker's other bindings in `localBindings`."
  );
}

function table(routes: Decision[]): string {
  const names = routes.map(({ method, path }) => (method ? `${method} ${path}` : path));
  const width = Math.max(...names.map((name) => name.length));
  const rows = routes.map(({ place, why }, i) => `  ${names[i].padEnd(width)}  ${place.padEnd(6)}  ${why}`);
  return ["kvwasm: where each route runs", ...rows].join("\n");
}
