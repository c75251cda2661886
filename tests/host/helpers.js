import { assert } from "chai";
import { LocalStorageKV, openFeature } from "kvwasm";
import { workersCapacitor } from "kvwasm/capacitor";

export { until } from "../support/store.js";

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
export async function withBuild(setting, name, test, options) {
  const start = await starter(setting, name);
  // unstorage passes its own `ttl` on to put.
  const handle = await openFeature(new LocalStorageKV("host", localStorage, { unknownOptions: "ignore" }));
  await using(handle, ({ api: kv }) =>
    using(start({ env: { KV: kv }, ...options }), (runtime) =>
      test({ ...setting, kv, handle, runtime, probe: () => probe(kv, setting.deployed) }),
    ),
  );
}

/** Returns a build's `workersCapacitor`, with the deployed Worker's address filled in. */
export async function starter({ bundler, deployed }, name) {
  const { workersCapacitor } = await import(`${location.origin}/builds/${bundler}/${name}/app.js`);
  return (options) => workersCapacitor({ baseURL: `${deployed}/api`, ...options });
}

/** A request with `query` writes to the KV of the side that runs it, and `changed()` says which that was. */
export function probe(kv, deployed) {
  const key = crypto.randomUUID();
  return {
    query: `?write=KV&key=${key}`,
    async changed() {
      const inCloud = (await json(`${deployed}/holders/${key}`)).map(() => "cloud");
      return (await (await kv).get(key)) ? ["device", ...inCloud] : inCloud;
    },
  };
}

/** A test of the build in which /api/local runs on the device and /api/team in the cloud. */
export const routed = (test, options) => (setting) => withBuild(setting, "routes", test, options);

/** The path at which the Worker gives this answer. */
export const answering = (area, body, headers, status = 200) =>
  `/api/${area}/text?${new URLSearchParams({ body, status, headers: JSON.stringify(headers) })}`;

export const next = (target, type) =>
  new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

/** Not valid as UTF-8. */
export const BYTES = [0xff, 0xd8, 0x00, 0x80];

export const bytesOf = async (body) => [...new Uint8Array(await new Response(body).arrayBuffer())];

export function photoForm() {
  const form = new FormData();
  form.append("título", "é");
  form.append("photo", new File([new Uint8Array(BYTES)], "a.jpg"));
  return form;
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
