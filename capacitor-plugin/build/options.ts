// Checks the shape of the plugin's options, which a config file in plain JavaScript does not.
import { METHODS } from "node:http";
import { inspect } from "node:util";
import type { RouteRule, WorkersCapacitorPluginOptions } from "./types.js";

export function checkOptions(options: WorkersCapacitorPluginOptions): void {
  checkFields("the options", options, [
    "worker",
    "workerConfig",
    "execution",
    "kvExecution",
    "localBindings",
  ]);
  const { worker, workerConfig = "", execution = "network", kvExecution = {}, localBindings = [] } = options;
  expect(
    typeof worker === "string" && worker !== "",
    "worker",
    "the path of the Worker's entry file",
    worker,
  );
  expect(typeof workerConfig === "string", "workerConfig", "the path of a Wrangler file", workerConfig);

  expect(isObject(kvExecution), "kvExecution", 'an object such as { KV: "local" }', kvExecution);
  for (const [name, value] of Object.entries(kvExecution)) {
    expect(value === "local" || value === "remote", `kvExecution.${name}`, '"local" or "remote"', value);
  }

  const areNames = Array.isArray(localBindings) && localBindings.every((name) => typeof name === "string");
  expect(areNames, "localBindings", 'a list of binding names such as ["LIMITER"]', localBindings);

  if (execution === "network" || execution === "local") return;
  expect(Array.isArray(execution), "execution", '"network", "local" or a list of routes', execution);
  for (const [i, rule] of execution.entries()) checkRule(`execution[${i}]`, rule);
}

// Anything richer in a router's syntax would never match here, and quietly send the route to the cloud.
const PATH = /^(?=\/)(\/(:\w+|[^/:*?#{}()][^/*?#{}]*))*(\/\*?)?$/;

function checkRule(name: string, rule: RouteRule): void {
  checkFields(name, rule, ["path", "method", "bindings"]);
  const { path, method = "GET", bindings = [] } = rule;
  const pathForm = 'a full pathname of plain and ":name" segments, with "/*" only at its end';
  expect(typeof path === "string" && PATH.test(path), `${name}.path`, pathForm, path);
  const isMethod = typeof method === "string" && METHODS.includes(method.toUpperCase());
  expect(isMethod, `${name}.method`, "one HTTP method, or left out to mean all", method);
  expect(Array.isArray(bindings), `${name}.bindings`, "a list of binding names", bindings);
}

function checkFields(name: string, value: object, fields: string[]): void {
  expect(isObject(value), name, `an object of ${fields.join(", ")}`, value);
  for (const field of Object.keys(value)) {
    expect(fields.includes(field), `each field of ${name}`, `one of ${fields.join(", ")}`, field);
  }
}

function isObject(value: unknown): boolean {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function expect(holds: boolean, name: string, expected: string, value: unknown): void {
  if (!holds)
    throw new TypeError(`workersCapacitorPlugin: ${name} must be ${expected}, not ${inspect(value)}.`);
}
