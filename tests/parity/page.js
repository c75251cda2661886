// kvwasm's side of the checks.
import { open } from "../support/store.js";
import { checks, ttlChecks } from "./checks.js";

async function openEmpty() {
  const handle = await open("parity");
  return { api: handle.api, dispose: () => handle.clear().then(handle.dispose) };
}

const all = { ...checks("kvwasm", openEmpty), ...ttlChecks(async () => (await open("lasting")).api) };

export const check = (name, ...args) => all[name](...args);
