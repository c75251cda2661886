// CapacitorKV at scale, with keys of 40 characters in random order. Each function returns its figures.
import { expect } from "chai";
import { CapacitorKV } from "kvwasm/native";
import { interceptFiles, largestMessage, storedFiles } from "../support/files.js";
import { sleep } from "../support/store.js";
import { memoryMiB } from "../support/wasm.js";

function mix(n) {
  n = Math.imul(n ^ (n >>> 16), 0x85ebca6b);
  n = Math.imul(n ^ (n >>> 13), 0xc2b2ae35);
  return ((n ^ (n >>> 16)) >>> 0).toString(16).padStart(8, "0");
}

const keyOf = (i) => [0, 1, 2, 3, 4].map((word) => mix(5 * i + word)).join("");
const valueFor = (key, bytes) => key.padEnd(bytes, key);

async function using(namespace, body) {
  const errors = [];
  const kv = await new CapacitorKV(namespace, { onError: (error) => errors.push(error) }).open();
  const result = await body(kv);
  await kv.dispose();
  expect(errors).to.eql([]);
  return result;
}

/** Waits until no file has been touched for so long that no merge or sweep can be to come. */
async function untilAtRest() {
  let last = performance.now();
  const stop = interceptFiles(() => {
    last = performance.now();
  });
  while (performance.now() - last < 47_000) await sleep(500);
  stop();
}

/** Counts the bytes that the files take and give while `body` runs. */
async function traffic(body) {
  const bytes = { read: 0, written: 0 };
  const sizeOf = (data) => data.size ?? 0.75 * data.length;
  const stop = interceptFiles(async (method, options, send) => {
    if (method === "writeFile") bytes.written += sizeOf(options.data);
    if (method !== "readFile") return;
    // A phone's fetch cannot be seen into, so it is refused, and the same file is read through the plugin.
    if (!send) throw new Error("not by fetch");
    const answer = await send(method, options);
    bytes.read += sizeOf(answer.data);
    return { answer };
  });
  await body().finally(stop);
  return bytes;
}

/** In milliseconds, or 0 if it is under 50, as the browser tells of no others. */
async function longestTask(body) {
  let longest = 0;
  const observer = new PerformanceObserver((tasks) => {
    longest = Math.max(longest, ...tasks.getEntries().map(({ duration }) => duration));
  });
  await sleep(0); // What came before is not counted.
  observer.observe({ type: "longtask" });
  await body().then(() => sleep(100));
  observer.disconnect();
  return longest;
}

/** As an app would, it lets the page run now and then. */
async function each(count, call) {
  for (let i = 0, since = performance.now(); i < count; i++) {
    await call(i);
    if (performance.now() - since < 8) continue;
    await new Promise((resolve) => scheduler.postTask(resolve));
    since = performance.now();
  }
}

const putAll = (kv, count, bytes) => each(count, (i) => kv.api.put(keyOf(i), valueFor(keyOf(i), bytes)));

const seconds = async (body, start = performance.now()) =>
  body().then(() => (performance.now() - start) / 1000);

/** Puts the keys one at a time, and counts all that is written until the files are at rest. */
export const fill = (namespace, count) =>
  using(namespace, async (kv) => {
    const figures = {};
    const { written } = await traffic(async () => {
      figures.longestTask = await longestTask(async () => {
        figures.putSeconds = await seconds(() => putAll(kv, count, 100).then(kv.flush));
        await untilAtRest();
      });
    });
    return { ...figures, written: written / (count * 140), memory: memoryMiB(), message: largestMessage() };
  });

/** Lists every key, and reads each. */
export const readBack = (namespace, count) =>
  using(namespace, async (kv) => {
    let [seen, longest] = [0, 0];
    const readSeconds = await seconds(async () => {
      longest = await longestTask(async () => {
        for (let cursor = "", last = ""; cursor !== undefined;) {
          const page = await kv.api.list({ cursor });
          await each(page.keys.length, async (i) => {
            const { name } = page.keys[i];
            if (name <= last || (await kv.api.get(name)) !== valueFor(name, 100)) expect.fail(name);
            last = name;
          });
          [seen, cursor] = [seen + page.keys.length, page.cursor];
        }
      });
    });
    await each(1000, async (i) => expect(await kv.api.get(keyOf((i * 7919) % count))).to.have.length(100));
    expect([seen, (await kv.usage()).keys]).to.eql([count, count]);
    return { readSeconds, longestTask: longest, memory: memoryMiB(), message: largestMessage() };
  });

/** On a page that has just loaded. */
export async function openAndGet(namespace) {
  const start = performance.now();
  const kv = await new CapacitorKV(namespace).open();
  expect(await kv.api.get(keyOf(7))).to.equal(valueFor(keyOf(7), 100));
  return performance.now() - start;
}

export const firstRead = async (namespace) => (await traffic(() => openAndGet(namespace))).read;

export const importAll = (namespace, count) =>
  using(namespace, async (kv) => {
    const entries = Array.from({ length: count }, (_, i) => ({
      key: keyOf(i),
      value: valueFor(keyOf(i), 50),
    }));
    const figures = {};
    figures.importTask = await longestTask(async () => {
      figures.importSeconds = await seconds(() => kv.import(entries));
    });
    expect(await kv.usage()).to.include({ keys: count });
    await kv.clear();
    return { ...figures, memory: memoryMiB() };
  });

/** The smaller namespaces, which come to rest together. */
export async function smaller() {
  const sizes = { "1.5 KB": [6000, 1500], "100 B": [76_000, 100], "12 KB": [3000, 12_000], few: [1000, 100] };
  const before = (await storedFiles()).length;
  const folders = {};
  const handles = [];
  for (const [name, [count, bytes]] of Object.entries(sizes)) {
    const stop = interceptFiles((_, { path }) => {
      if (path.endsWith(".empty")) folders[name] = path.slice(0, path.lastIndexOf("/") + 1);
    });
    const kv = handles[handles.push(await new CapacitorKV(name).open()) - 1];
    await putAll(kv, count, bytes).then(kv.flush).finally(stop);
  }
  await untilAtRest();
  await Promise.all(handles.map((kv) => kv.dispose()));
  const files = await storedFiles();
  const of = (name) => files.filter(({ path }) => path.startsWith(folders[name]));
  expect(before).to.equal(0);
  const listing = await traffic(() =>
    using("12 KB", async (kv) => {
      expect((await kv.api.list()).keys).to.have.length(1000);
    }),
  );
  return {
    files: of("1.5 KB").length,
    disk: of("100 B").reduce((sum, { size }) => sum + size, 0) / (76_000 * 140),
    listing: listing.read,
  };
}
