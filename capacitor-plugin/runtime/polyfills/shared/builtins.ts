// workerd's modules, for code that asks for one while it runs. The build adds those that the code names.
import { missing, unavailable } from "../../unavailable.js";

const loaded = new Map<string, unknown>();

export const builtinModules: string[] = [];

export function addBuiltins(names: string[], modules: Record<string, unknown>): void {
  builtinModules.push(...names);
  for (const [name, module] of Object.entries(modules)) loaded.set(name, module);
}

export function isBuiltin(id: string): boolean {
  return builtinModules.includes(id) || builtinModules.includes(id.replace(/^node:/, ""));
}

const notBundled = (what: string) =>
  unavailable(`${what}, unless the build can see its module's name in the call,`);

export function getBuiltinModule(id: string): unknown {
  const name = id.includes(":") ? id : `node:${id}`;
  return loaded.get(name) ?? (isBuiltin(id) ? missing(name, notBundled) : undefined);
}
