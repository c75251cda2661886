// The `env` of a Worker on the device.
import type { Route } from "../http/routes.js";
import { missingObject, withhold } from "./unavailable.js";

/** All that the bundle knows of the Wrangler file and the plugin's options. */
export interface Manifest {
  routes: Route[];
  localKV: string[];
  /** Those of `localBindings` that the app has to pass. The Worker's bundle makes the others. */
  appBindings: string[];
  serverBindings: string[];
  /** The names of the vars and secrets, whose values are the app's to pass. */
  vars: string[];
}

export function deviceEnv(given: object, manifest: Manifest, onError: (error: unknown) => void): object {
  const env: Record<string, { get?: unknown } | undefined> = { ...given };
  for (const name of manifest.localKV) {
    if (typeof env[name]?.get !== "function") {
      throw new TypeError(
        `${name} is a local KV, but env.${name} is not a KV namespace: pass env: { ${name}: kv.api }.`,
      );
    }
  }
  const error = (name: string, why: string) => () =>
    new Error(`A route that runs on the device used env.${name}, which ${why}.`);
  const notPassed = (name: string) =>
    error(name, `the app did not pass. Add ${name} to the \`env\` of workersCapacitor`);

  for (const name of manifest.serverBindings) {
    const why = `only the deployed Worker has. Add "${name}" to that route's \`bindings\` to send it there`;
    env[name] = missingObject(name, error(name, why));
  }
  for (const name of manifest.appBindings)
    if (!(name in env)) env[name] = missingObject(name, notPassed(name));
  for (const name of manifest.vars) if (!(name in env)) withhold(env, name, notPassed(name), onError);
  return env;
}
