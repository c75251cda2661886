// Turns `execution`, `kvExecution` and the Wrangler file's bindings into routes with a place each.
import type { Route } from "../dispatch.js";
import type { Manifest } from "../host/bundled.js";
import type { RouteRule, WorkersCapacitorPluginOptions } from "./types.js";

export interface Policy {
  manifest: Manifest;
  runsLocally: boolean;
  /** A line for each route: where it runs, and why. */
  report: string;
  warning?: string;
}

export const KV = "kv_namespace";
const VARS = ["plain_text", "json"];

export function decide(options: WorkersCapacitorPluginOptions, bindings: Map<string, string>): Policy {
  const { execution = "network", kvExecution = {} } = options;
  const localKV = Object.keys(kvExecution).filter((name) => kvExecution[name] === "local");
  if (execution === "network") {
    return allRemote(
      'kvwasm: every request goes to the deployed Worker, as execution is "network".',
      localKV.length > 0,
      localKV,
    );
  }

  checkKV(Object.keys(kvExecution), bindings);
  const serverBindings = [...bindings]
    .filter(([name, type]) => !VARS.includes(type) && !localKV.includes(name))
    .map(([name]) => name);
  const describe = (name: string) =>
    `${name} (${bindings.get(name) === KV ? "remote KV" : bindings.get(name)})`;

  const rules = execution === "local" ? [{ path: "/*" }] : execution;
  const routes = rules.map((rule: RouteRule): Route & { why: string } => {
    const used = usedBy(rule, bindings);
    const needs = serverBindings.filter((name) => used.includes(name));
    const route = { path: rule.path, method: rule.method?.toUpperCase() };
    if (needs.length) {
      const verb = rule.bindings ? "uses" : "lists no bindings, so it may use";
      return { ...route, place: "remote", why: `${verb} ${needs.map(describe).join(", ")}` };
    }
    const kv = localKV.filter((name) => used.includes(name));
    return {
      ...route,
      place: "local",
      why: kv.length ? `uses only local KV: ${kv.join(", ")}` : "uses no bindings",
    };
  });

  const report = table(
    execution === "local"
      ? routes
      : [...routes, { path: "anything else", place: "remote", why: "is not listed" }],
  );
  if (!routes.some(({ place }) => place === "local")) return allRemote(report, true, localKV);
  const manifest = { routes: routes.map(({ why, ...route }) => route), localKV, serverBindings };
  return { manifest, runsLocally: true, report };
}

function checkKV(placed: string[], bindings: Map<string, string>): void {
  const declared = [...bindings.keys()].filter((name) => bindings.get(name) === KV);
  const faults = [
    ...placed
      .filter((name) => !declared.includes(name))
      .map((name) => `kvExecution names ${name}, which is not a KV namespace in the Wrangler file.`),
    ...declared
      .filter((name) => !placed.includes(name))
      .map((name) => `kvExecution must say whether the KV namespace ${name} is "local" or "remote".`),
  ];
  if (faults.length) throw new Error(faults.join("\n"));
}

function usedBy(rule: RouteRule, bindings: Map<string, string>): readonly string[] {
  const used = rule.bindings ?? [...bindings.keys()];
  const unknown = used.filter((name) => !bindings.has(name));
  if (unknown.length) {
    throw new Error(
      `The route ${rule.path} lists ${unknown.join(", ")}, which the Wrangler file does not bind.`,
    );
  }
  return used;
}

function allRemote(report: string, surprising: boolean, [name = "KV"]: string[]): Policy {
  const warning =
    "No route can run on the device, so every request goes to the deployed Worker. " +
    `List the routes that use only local KV, with their bindings: execution: [{ path: "/api/notes/*", bindings: ["${name}"] }]`;
  const manifest = { routes: [], localKV: [], serverBindings: [] };
  return { manifest, runsLocally: false, report, warning: surprising ? warning : undefined };
}

function table(routes: (Route & { why: string })[]): string {
  const names = routes.map(({ method, path }) => (method ? `${method} ${path}` : path));
  const width = Math.max(...names.map((name) => name.length));
  const rows = routes.map(({ place, why }, i) => `  ${names[i].padEnd(width)}  ${place.padEnd(6)}  ${why}`);
  return ["kvwasm: where each route runs", ...rows].join("\n");
}
