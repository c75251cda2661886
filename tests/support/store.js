// What the in-page suites share.
import { expect } from "chai";
import { LocalStorageKV, openFeature } from "kvwasm";

export const open = (namespace = "test", storage = undefined, options = undefined) =>
  openFeature(new LocalStorageKV(namespace, storage, options));

export const names = async (api, options) => (await api.list(options)).keys.map((key) => key.name);

/** The documented storage key of a plain key. */
export const storageKey = (key, namespace = "test") => `kvwasm1:${namespace}:${key}`;

export function storageKeys() {
  return Array.from({ length: localStorage.length }, (_, i) => localStorage.key(i)).sort();
}

export const snapshot = () => storageKeys().map((key) => [key, localStorage.getItem(key)]);

/** Returns what a promise rejects with, whose message must match. */
export async function rejection(promise, pattern = /./) {
  const error = await promise.then(
    () => expect.fail(`expected a rejection matching ${pattern}`),
    (error) => error,
  );
  expect(error.message).to.match(pattern);
  return error;
}

/** localStorage behind a Storage that tells `before` of each call first. */
export function spied(before) {
  const method =
    (name) =>
    (...args) => {
      before(name, ...args);
      return localStorage[name](...args);
    };
  return {
    get length() {
      before("length");
      return localStorage.length;
    },
    key: method("key"),
    getItem: method("getItem"),
    setItem: method("setItem"),
    removeItem: method("removeItem"),
  };
}

/** Runs `body` with Date.now() under its control. */
export async function withClock(body) {
  const real = Date.now;
  const clock = { ms: 1_800_000_000_000, advance: (seconds) => (clock.ms += seconds * 1000) };
  Date.now = () => clock.ms;
  try {
    return await body(clock);
  } finally {
    Date.now = real;
  }
}

/** Fills the origin to its last code unit, as other code might. Returns the keys it used. */
export function fillOrigin() {
  const keys = [];
  for (let size = 1 << 20; size >= 1;) {
    const key = `foreign:${keys.length}`;
    try {
      localStorage.setItem(key, "x".repeat(size));
      keys.push(key);
    } catch {
      size >>= 1;
    }
  }
  return keys;
}

/** A binding's entries that are not among its keys. */
export const hidden = (api) => api[Symbol.for("kvwasm.hidden")];

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export async function until(condition) {
  for (let tries = 0; !(await condition()); tries++) {
    expect(tries, `still false: ${condition}`).to.be.below(2000);
    await sleep(10);
  }
}
