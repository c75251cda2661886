// For the parts of a module that a page cannot have, so that a Worker which only imports them still starts.
import { missing } from "../../unavailable.js";

export { missing };

/** Gives a module's default export a `missing` for each of `members` that it lacks. */
export function withMissing(name: string, module: Record<string, unknown>, members: string[]): object {
  for (const member of members) if (!(member in module)) module[member] = missing(`${name}.${member}`);
  return module;
}
