// The `env` of a Worker on the device.
import type { Route } from "../http/routes.js";
import { refuse } from "./unavailable.js";

/** All that the bundle knows of the Wrangler file and the plugin's options. */
export interface Manifest {
  routes: Route[];
  localKV: string[];
  serverBindings: string[];
  /** The names of the vars and secrets, whose values are the app's to pass. */
  vars: string[];
}

export function deviceEnv(given: object, { localKV, serverBindings, vars }: Manifest): object {
  const env: Record<string, { get?: unknown } | undefined> = { ...given };
  for (const name of localKV) {
    if (typeof env[name]?.get !== "function") {
      throw new TypeError(
        `${name} is a local KV, but env.${name} is not a KV namespace: pass env: { ${name}: kv.api }.`,
      );
    }
  }
  const withhold = (name: string, why: string) =>
    refuse(env, name, () => new Error(`A route that runs on the device used env.${name}, which ${why}.`));
  for (const name of serverBindings) {
    withhold(
      name,
      `only the deployed Worker has. Add "${name}" to that route's \`bindings\` to send it there`,
    );
  }
  for (const name of vars) {
    if (!(name in env))
      withhold(name, `the app did not pass. Add ${name} to the \`env\` of workersCapacitor`);
  }
  return env;
}
