import { expect } from "chai";
import { openFeature } from "kvwasm";
import { CapacitorKV } from "kvwasm/native";
import { interceptFiles, readFile, removeFiles, steadily, storedFiles, writeFile } from "../support/files.js";
import { snapshot, until } from "../support/store.js";

/** Opens the namespace "test". What it reports goes to `kv.errors`. */
export async function openNative(options) {
  const errors = [];
  const kv = await openFeature(
    new CapacitorKV("test", { onError: (error) => errors.push(error), ...options }),
  );
  return Object.assign(kv, { errors });
}

/** Opens it for as long as `body` takes, in which time nothing may be reported. */
export async function using(body) {
  const kv = await openNative();
  const result = await Promise.try(body, kv).finally(kv.dispose);
  expect(kv.errors, kv.errors.map(({ code, message }) => `${code}: ${message}`).join("\n")).to.eql([]);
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

export const files = () =>
  steadily(async () =>
    Promise.all((await storedFiles()).map(async ({ path }) => [path, await readFile(path)])),
  );

/** Waits on the files while the engine runs, which may keep removing them as they are listed or read. */
export const untilFiles = (condition) => until(() => condition().catch(() => false));

/** The storage and the files as they are, which is what a kill now would leave. */
export const capture = async () => ({ storage: snapshot(), files: await files() });

export async function rewind({ storage, files }) {
  localStorage.clear();
  for (const [key, value] of storage) localStorage.setItem(key, value);
  await removeFiles();
  for (const [path, data] of files) await writeFile(path, data);
}

/** Makes each test of a suite start with no files. */
export function withNoFiles(suite) {
  return Object.fromEntries(
    Object.entries(suite).map(([name, test]) => [name, () => removeFiles().then(test)]),
  );
}

/** The web build keeps a large part as a Blob. */
export const textOf = async (data) => (typeof data === "string" ? atob(data) : data.text());

export async function mentions(text) {
  for (const [, data] of await files()) if ((await textOf(data)).includes(text)) return true;
  return false;
}

export const paths = async (ending) =>
  (await storedFiles()).map(({ path }) => path).filter((path) => path.endsWith(ending));

export const codes = (kv) => [...new Set(kv.errors.map(({ code }) => code))];

/** Resolves to what a promise rejects with, or to nothing. */
export const failure = (promise) =>
  promise.then(
    () => undefined,
    (error) => error,
  );

/** Fails file call 0, then 1 and so on: once, and then with all calls after it, as a kill would. */
export async function eachFileFault(start, attempt, kinds = [false, true]) {
  for (const lasting of kinds) {
    for (let at = 0; ; at++) {
      await rewind(start);
      let calls = 0;
      const breakFiles = () =>
        interceptFiles(() => {
          if (calls++ === at || (lasting && calls > at)) throw new Error("disk failure");
        });
      await attempt(breakFiles);
      if (calls > at) continue;
      expect(at).to.be.above(2);
      break;
    }
  }
}

/** Runs `body` with the page's timers a hundred times as fast, so that files settle and are swept. The date is left alone. */
export async function inFastTime(body) {
  const { setTimeout } = window;
  const now = performance.now.bind(performance);
  const start = now();
  window.setTimeout = (run, ms) => setTimeout(run, ms > 10 ? ms / 100 : ms);
  performance.now = () => start + 100 * (now() - start);
  try {
    return await body();
  } finally {
    window.setTimeout = setTimeout;
    delete performance.now;
  }
}

/** Opens, and waits until the files have come to rest. */
export const settle = () =>
  inFastTime(() =>
    using(() =>
      untilFiles(async () => (await paths("")).filter((path) => /manifest$|empty$/.test(path)).length <= 1),
    ),
  );

/** Holds the file calls for which `which` is true. `held` resolves at the first, and `release` lets all go on. */
export function holdFiles(which) {
  const [held, released] = [Promise.withResolvers(), Promise.withResolvers()];
  const stop = interceptFiles(
    (method, { path }) => which(method, path) && (held.resolve() ?? released.promise),
  );
  return { held: held.promise, release: () => stop() ?? released.resolve() };
}

export const failFiles = (which = () => true) =>
  interceptFiles((method) => which(method) && Promise.reject(new Error("disk failure")));
