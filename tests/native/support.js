import { expect } from "chai";
import { openFeature } from "kvwasm";
import { CapacitorKV } from "kvwasm/native";
import { copyFiles, readFile, removeCopies, writeFile } from "../support/files.js";
import { snapshot, until } from "../support/store.js";

/** Opens the namespace "test". What it reports goes to `kv.errors`. */
export async function openCopied(options) {
  const errors = [];
  const kv = await openFeature(
    new CapacitorKV("test", { onError: (error) => errors.push(error), ...options }),
  );
  return Object.assign(kv, { errors });
}

/** Opens it for as long as `body` takes, in which time nothing may be reported. */
export async function using(body) {
  const kv = await openCopied();
  const result = await body(kv);
  await kv.dispose();
  expect(kv.errors).to.eql([]);
  return result;
}

export const valuesOf = async (kv) =>
  (await kv.export()).map(({ key, value }) => `${key}=${value}`).join(" ");

export const pairs = (values) => Object.entries(values).map(([key, value]) => ({ key, value }));

/** What opening gives now. */
export const current = () => using(valuesOf);

export function afterAWipe() {
  localStorage.clear();
  return current();
}

export async function files() {
  return Promise.all((await copyFiles()).map(async ({ path }) => [path, await readFile(path)]));
}

/** Waits on the files while a backup runs, in which one may be renamed as it is listed or read. */
export const untilFiles = (condition) => until(() => condition().catch(() => false));

/** The storage and the files as they are, which is what a kill now would leave. */
export const capture = async () => ({ storage: snapshot(), files: await files() });

export async function rewind({ storage, files }) {
  localStorage.clear();
  for (const [key, value] of storage) localStorage.setItem(key, value);
  await removeCopies();
  for (const [path, data] of files) await writeFile(path, data);
}

/** Makes each test of a suite start with no copy. */
export function withNoCopy(suite) {
  return Object.fromEntries(
    Object.entries(suite).map(([name, test]) => [name, () => removeCopies().then(test)]),
  );
}
