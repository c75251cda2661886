// A Storage that throws, a Go runtime that dies, and input far past the limits.
import { expect } from "chai";
import { digest, drain, random, streamOf, utf8 } from "../support/data.js";
import { open, rejection, spied, storageKey, withClock } from "../support/store.js";
import { instances, memoryMiB } from "../support/wasm.js";

const large = random(1).bytes(120_000);

const CALLS = {
  put: (kv) => kv.api.put("k", "new"),
  "large put": (kv) => kv.api.put("k", large),
  "stream put": (kv) => kv.api.put("k", streamOf(large)),
  delete: (kv) => kv.api.delete("k"),
  get: (kv) => kv.api.get("expired"),
  "bulk get": (kv) => kv.api.get(["k", "expired"]),
  list: (kv) => kv.api.list(),
  export: (kv) => kv.export(),
  usage: (kv) => kv.usage(),
  clear: (kv) => kv.clear({ prefix: "k" }),
};

/** Fails storage call number `at`, and says whether the call got that far. */
async function failAt(clock, call, at, lasting) {
  localStorage.clear();
  localStorage.setItem("foreign", "untouched");
  const plain = await open();
  await plain.api.put("k", "old", { metadata: 1 });
  await plain.api.put("expired", "v", { expirationTtl: 60 });
  clock.advance(60);

  const fault = new DOMException("denied", "SecurityError");
  let calls = 0;
  let armed = false;
  let full = true;
  const kv = await open(
    "test",
    spied((method) => {
      if (armed && (calls++ === at || (lasting && calls > at))) throw fault;
      // The first write meets the quota, so that the sweep's calls fail in their turn.
      if (method === "setItem" && full) {
        full = false;
        throw new DOMException("full", "QuotaExceededError");
      }
    }),
  );
  armed = true;
  const outcome = await call(kv).then(
    () => "done",
    (error) => error,
  );
  if (calls <= at) return expect(outcome).to.equal("done") && false;

  expect(outcome).to.equal(fault);
  expect(await plain.api.getWithMetadata("k")).to.include({ value: "old", metadata: 1 });
  armed = false;
  await call(kv);
  expect(localStorage.getItem("foreign")).to.equal("untouched");
  return true;
}

const eachFault = Object.entries(CALLS).map(([name, call]) => [
  `${name}: each storage call fails in turn`,
  () =>
    withClock(async (clock) => {
      for (const lasting of [false, true]) {
        let at = 0;
        while (await failAt(clock, call, at, lasting)) at++;
        expect(at).to.be.above(1);
      }
    }),
]);

/** Kills Go in the middle of a put, with a read and a write under way. */
async function survive(sabotage, pattern) {
  let armed = false;
  const { api } = await open(
    "test",
    spied(() => armed && sabotage()),
  );
  await api.put("k", "old");
  await api.put("large", large);
  const reading = await api.get("large", "stream");
  const pipe = new TransformStream();
  const writing = api.put("streamed", pipe.readable);
  const writer = pipe.writable.getWriter();
  await writer.write(large);

  const started = instances.length;
  const { now } = Date;
  armed = true;
  const doomed = api.put("k", "new", { expirationTtl: 60 });
  armed = false;
  Date.now = now;
  const bytes = utf8("a");
  const queued = [api.put("next", bytes), api.get("next"), api.get("k")];
  bytes[0] = 0;

  await rejection(doomed, pattern);
  expect(await Promise.all(queued)).to.eql([undefined, "a", "old"]);
  expect(instances).to.have.length(started + 1);
  await writer.close().then(() => writing);
  for (const stream of [reading, await api.get("streamed", "stream")])
    expect(digest(await drain(stream))).to.equal(digest(large));
}

export default {
  ...Object.fromEntries(eachFault),

  "a Go panic rejects its call, and the next starts a new runtime": () =>
    survive(() => {
      Date.now = () => {
        throw new Error("no clock");
      };
    }, /Go runtime stopped \(panic: JavaScript error: no clock\); the next call starts a new one/),

  "so does a trap": () =>
    survive(
      () => new Uint8Array(instances.at(-1).exports.mem.buffer).fill(255),
      /Go runtime stopped \(RuntimeError/,
    ),

  async "huge input is refused with no growth in wasm memory"() {
    const kv = await open();
    const huge = "k".repeat(100e6);
    const before = memoryMiB();
    const gibibyte = new ArrayBuffer(1 << 30);
    await rejection(kv.api.put("k", gibibyte), /at least 1073741824 bytes; the limit is 26214400/);
    await rejection(kv.api.put("k", streamOf(gibibyte)), /at least 1073741824 bytes/);
    await rejection(kv.api.put("k", huge), /value is at least 100000000 bytes/);
    await rejection(kv.api.get(huge), /key is at least 100000000 bytes; the limit is 512/);
    await rejection(kv.api.get([huge]), /key is at least/);
    await rejection(kv.api.get(Array(100_000).fill("k")), /100000 keys/);
    await rejection(kv.api.put("k", "", { metadata: huge }), /metadata is at least 100000002 bytes/);
    await rejection(kv.api.list({ prefix: huge }), /prefix is at least/);
    await rejection(kv.api.list({ cursor: huge }), /cursor/);
    expect([memoryMiB(), localStorage.getItem(storageKey("k"))]).to.eql([before, null]);
  },
};
