// In order, on a new page: no load succeeds before the last few.
import { expect } from "chai";
import * as root from "kvwasm";
import { open, rejection, snapshot, storageKeys } from "../support/store.js";
import { instances } from "../support/wasm.js";

const { FeatureUnavailable, LocalStorageKV, openFeature } = root;
const withWasm = (wasm) => open("test", undefined, { wasm });
const wasmBytes = async () => new Uint8Array(await (await fetch("/dist/kv.wasm")).arrayBuffer());

async function withGlobal(name, descriptor, body) {
  const real = Object.getOwnPropertyDescriptor(globalThis, name);
  Object.defineProperty(globalThis, name, { configurable: true, ...descriptor });
  try {
    return await body();
  } finally {
    Object.defineProperty(globalThis, name, real);
  }
}

export default {
  async "importing does nothing, and the aliases are the same module"() {
    expect(performance.getEntriesByType("resource").filter(({ name }) => name.endsWith(".wasm"))).to.eql([]);
    expect(Object.keys(root)).to.eql([
      "FeatureUnavailable",
      "LocalStorageKV",
      "kvFeature",
      "kvTextFeature",
      "openFeature",
    ]);
    expect(await import("kvwasm/shared/contracts")).to.equal(root);
    expect(await import("kvwasm/cloudflare/bindings/kv")).to.equal(root);
    expect(await import("kvwasm/cloudflare/bindings/kv/testing")).to.equal(await import("kvwasm/testing"));
    expect(new LocalStorageKV("a").feature.id).to.equal("kv.local.v1");
  },

  async "what the platform lacks is named"() {
    for (const name of ["localStorage", "WebAssembly"]) {
      const error = await withGlobal(name, { value: undefined }, () =>
        rejection(open(), new RegExp(`needs ${name}`)),
      );
      expect(error).to.be.instanceOf(FeatureUnavailable).with.property("name", "FeatureUnavailable");
    }
  },

  async "an error from reading localStorage passes through"() {
    const denied = new DOMException("denied", "SecurityError");
    const get = () => {
      throw denied;
    };
    expect(await withGlobal("localStorage", { get }, () => rejection(open()))).to.equal(denied);
  },

  async "bad arguments are named"() {
    await rejection(openFeature(LocalStorageKV), /needs an implementation/);
    await rejection(open(5), /namespace is a number/);
    await rejection(open("a", { wasm: "/kv.wasm" }), /storage is an Object, not a Storage/);
    await rejection(open("a", undefined, { wasmURL: "" }), /unknown field "wasmURL"/);
    await rejection(open("a", undefined, { unknownOptions: "skip" }), /"skip"; it must be/);
  },

  async "each failed load names its cause and cure"() {
    await rejection(
      withWasm("/missing.wasm"),
      /missing\.wasm could not be loaded: HTTP 404\. Ship kvwasm\/kv\.wasm/,
    );
    await rejection(
      withWasm(new Response("\n<!doctype html>")),
      /is an HTML page, not valid WebAssembly\. Ship/,
    );
    await rejection(withWasm("capacitor://localhost/kv.wasm"), /could not be loaded: .*`wasm` option/);
    await rejection(withWasm((await wasmBytes()).subarray(0, 100_000)), /is not valid WebAssembly/);
    await rejection(
      withWasm(Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0)),
      /another version \(not kvwasm's\)/,
    );
    const older = await wasmBytes();
    older[older.length - 1] = "x".charCodeAt(0);
    await rejection(
      withWasm(older),
      /another version \(.*x\) than .* Ship the kv\.wasm of the installed package/,
    );
  },

  async "a load can be retried, adds no global, writes nothing and is shared"() {
    withWasm(new Response(new ReadableStream())); // One that stalls holds up no other.
    const globals = Object.getOwnPropertyNames(globalThis);
    const [failed, ...opened] = await Promise.allSettled([withWasm("/missing.wasm"), open("a"), open("b")]);
    expect([failed, ...opened].map(({ status }) => status)).to.eql(["rejected", "fulfilled", "fulfilled"]);
    expect(instances).to.have.length(1);
    expect(Object.getOwnPropertyNames(globalThis)).to.eql(globals);
    expect(storageKeys()).to.eql([]);
    await rejection(open(""), /namespace is empty/);
  },

  async "dispose can be repeated, keeps the data and refuses later calls"() {
    const kv = await open();
    expect(Object.keys(kv.api).sort()).to.eql(["delete", "get", "getWithMetadata", "list", "put"]);
    await kv.api.put("k", "v");
    const before = snapshot();
    await kv.dispose();
    await kv.dispose();
    for (const call of Object.values(kv.api)) await rejection(call("k", "v"), /disposed/);
    for (const tool of ["import", "export", "clear", "usage"]) await rejection(kv[tool](), /disposed/);
    expect(() => kv.watch(() => {})).to.throw(/disposed/);
    expect(snapshot()).to.eql(before);
  },
};

const SOURCES = {
  string: () => "/dist/kv.wasm",
  URL: () => new URL("/dist/kv.wasm", location),
  Response: () => fetch("/dist/kv.wasm"),
  "wrong MIME type": async () =>
    new Response(await wasmBytes(), { headers: { "content-type": "text/html" } }),
  ArrayBuffer: async () => (await wasmBytes()).buffer,
  Module: async () => WebAssembly.compile(await wasmBytes()),
};

export const sourceNames = () => Object.keys(SOURCES);

export async function openFrom(source) {
  localStorage.clear();
  const { api } = await withWasm(await SOURCES[source]());
  await api.put("k", source);
  return api.get("k");
}
