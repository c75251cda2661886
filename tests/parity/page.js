// kvwasm's side of the checks.
import { CapacitorKV } from "kvwasm/native";
import { fillOrigin, open } from "../support/store.js";
import { checks, ttlChecks } from "./checks.js";

/** How many characters other code must hold for LocalStorageKV's values to take each form. */
const CROWDS = { "as it is": 0, packed: 1e6 };
let form = "as it is";

/** The others are CapacitorKV's: "in the log", "in files", and "changing", which mixes those with a storage that is full. */
export function setForm(name) {
  form = name;
}

/** A new opening measures the storage again. */
async function crowd(characters) {
  localStorage.setItem("other", "x".repeat(characters));
  await (await open("measuring")).dispose();
}

async function openEmpty() {
  await crowd(CROWDS[form] ?? 0);
  const handle = await (form in CROWDS ? open("parity") : new CapacitorKV("parity").open());
  let puts = 0;
  async function put(...args) {
    const stored = handle.api.put(...args);
    if (form === "changing" && ++puts % 100 === 0) localStorage.clear();
    if (form === "changing" && puts % 100 === 95) fillOrigin();
    await stored;
    if (form === "in files" || puts % 10 === 0) await handle.flush();
  }
  const api = form === "in files" || form === "changing" ? { ...handle.api, put } : handle.api;
  return {
    api,
    dispose: () =>
      handle
        .clear()
        .then(handle.dispose)
        .then(() => form === "changing" && localStorage.clear()),
  };
}

const all = { ...checks("kvwasm", openEmpty), ...ttlChecks(async () => (await open("lasting")).api) };

export const check = (name, ...args) => all[name](...args);
