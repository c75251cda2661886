import { assert } from "chai";
import { LocalStorageKV, openFeature } from "kvwasm";
import { workersCapacitor } from "kvwasm/capacitor";

export const baseURL = "https://worker.invalid/api";

/** Runs `test` with `handler` as the Worker, and a network that records its calls and makes none. */
export async function withWorker(handler, test, options) {
  const pageFetch = fetch;
  const network = [];
  globalThis.fetch = async (...args) => {
    network.push(args);
    return new Response("network");
  };
  try {
    await using(workersCapacitor({ worker: { fetch: handler }, baseURL, ...options }), (runtime) =>
      test({ network, runtime }),
    );
  } finally {
    globalThis.fetch = pageFetch;
  }
}

/** Runs `test` on one of the plugin's builds of project/, with a real local KV. */
export async function withBuild({ bundler, deployed }, name, test, options) {
  const { workersCapacitor } = await import(`${location.origin}/builds/${bundler}/${name}/app.js`);
  // unstorage passes its own `ttl` on to put.
  const handle = await openFeature(new LocalStorageKV("host", localStorage, { unknownOptions: "ignore" }));
  await using(handle, ({ api: kv }) =>
    using(workersCapacitor({ baseURL: `${deployed}/api`, env: { KV: kv }, ...options }), (runtime) =>
      test({ kv, runtime }),
    ),
  );
}

export async function using(resource, use) {
  try {
    return await use(resource);
  } finally {
    await resource.dispose();
  }
}

export const text = async (...args) => (await fetch(...args)).text();

export async function json(...args) {
  const response = await fetch(...args);
  assert.isTrue(response.ok, await response.clone().text());
  return response.json();
}

export const failure = (promise) =>
  promise.then(
    () => assert.fail("it did not reject"),
    (error) => error,
  );

/** A stream that the test feeds by hand. `cancelled` resolves when its reader gives up. */
export function tap() {
  const { promise: cancelled, resolve: cancel } = Promise.withResolvers();
  let controller;
  const start = (given) => {
    controller = given;
  };
  return {
    stream: new ReadableStream({ start, cancel }),
    write: (chunk) => controller.enqueue(new TextEncoder().encode(chunk)),
    close: () => controller.close(),
    cancelled,
  };
}

export const nextChunk = async (reader) => new TextDecoder().decode((await reader.read()).value);
