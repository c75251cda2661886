import { early, putByXHR, savedFetch } from "./library.js";
import { runtime } from "./start.js";
import InlineThread from "./thread.js?worker&inline";

const threads = [
  new Worker(new URL("./thread.js", import.meta.url), { type: "module", name: "module-thread" }),
  new Worker(new URL("./thread.js", import.meta.url), { name: "classic-thread" }),
  new InlineThread({ name: "inline-thread" }),
];
const put = { method: "PUT", body: "1" };

globalThis.done = Promise.all([
  ...threads.map(
    (thread) => new Promise((resolve) => thread.addEventListener("message", ({ data }) => resolve(data))),
  ),
  early,
  runtime.ready,
  savedFetch("/api/saved-fetch", put),
  globalThis.classicFetch.call(globalThis, "/api/classic-fetch", put),
  putByXHR("/api/saved-xhr", "1"),
]).then(async (answers) => ({
  threads: answers.slice(0, threads.length),
  keys: await (await fetch("/api")).json(),
}));
