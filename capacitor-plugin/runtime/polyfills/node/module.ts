import { getBuiltinModule } from "../shared/builtins.js";

export { builtinModules, isBuiltin } from "../shared/builtins.js";

/** The Worker is one bundle, so there are only workerd's own modules to find. */
export function createRequire(path: string | URL) {
  if (!/^(\/|file:)/.test(`${path}`))
    throw new TypeError(`createRequire needs an absolute path or a file URL, not ${path}.`);
  return (id: string): unknown => {
    const module = getBuiltinModule(id);
    if (!module) throw new Error(`Module not found: ${id}`);
    return module;
  };
}
