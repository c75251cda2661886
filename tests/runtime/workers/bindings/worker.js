// A Worker with the bindings of a current template, and a cron job that prunes its KV.
import { table, thrown } from "../table.js";

/** Starts again if the clock has begun another window meanwhile. */
async function inOneWindow(work) {
  const window = () => Math.floor(Date.now() / 10_000);
  const start = window();
  const result = await work(crypto.randomUUID());
  return window() === start ? result : inOneWindow(work);
}

async function inTurn(calls) {
  const results = [];
  for (const call of calls) results.push((await call()).success);
  return results;
}

const PATHS =
  "/ /index.html /files/note.txt /files/page /files/page.html /files/page/ /files/folder /files/folder/ /files/folder/index.html /files/none /files/none.txt /files/none.html /api /_capacitor_file_/a.txt";

async function describe(response) {
  const type = response.headers.get("Content-Type")?.split(";")[0];
  return [
    response.status,
    response.headers.get("Location"),
    response.ok ? type : null,
    await response.text(),
  ];
}

const eachPath = (ask) =>
  Promise.all(PATHS.split(" ").map(async (path) => [path, await describe(await ask(path))]));

const rows = table({
  "a rate limiter counts by key and namespace": (_, { LIMITER, TWIN, OTHER }) =>
    inOneWindow((key) =>
      inTurn([
        ...[LIMITER, TWIN, LIMITER, OTHER, OTHER].map((limiter) => () => limiter.limit({ key })),
        () => LIMITER.limit({ key: `${key} again`, delta: 2 }),
        () => LIMITER.limit({ key: `${key} again` }),
      ]),
    ),
  "what a rate limiter refuses": (_, { LIMITER }) =>
    Promise.all(
      [undefined, { key: 1 }, { id: "a" }, { period: 5 }, { delta: 0 }, { delta: -1 }].map((options) =>
        thrown(() => LIMITER.limit(options)),
      ),
    ),
  "version metadata": (_, { VERSION: { id, tag, timestamp } }) => [
    /^[\da-f-]{36}$/.test(id),
    tag,
    new Date(timestamp).toISOString() === timestamp,
  ],
  "assets by address": (_, { ASSETS }) => eachPath((path) => ASSETS.fetch(`https://assets.invalid${path}`)),
  "assets by the Worker's own request": (request, { ASSETS }) =>
    eachPath((path) => ASSETS.fetch(new Request(new URL(path, request.url), request))),
  "assets by other methods": (_, { ASSETS }) =>
    Promise.all(
      ["HEAD", "POST"].map(
        async (method) => (await ASSETS.fetch("https://a.invalid/files/note.txt", { method })).status,
      ),
    ),
  "a binding that the app passes": (_, env) => [env.EVENTS.writeDataPoint({ blobs: ["a"] })],
  "bindings are not in process.env": () =>
    ["LIMITER", "ASSETS", "EVENTS", "KV"].map((name) => name in process.env),
  "cron prunes the KV": async (_, { KV }) => [
    (await KV.list({ prefix: "old:" })).keys,
    await KV.get("ran", "json"),
  ],
});

export default {
  fetch: rows.fetch,
  async scheduled(controller, { KV }, ctx) {
    await KV.put("old:1", "1");
    for (const { name } of (await KV.list({ prefix: "old:" })).keys) await KV.delete(name);
    const { cron, scheduledTime } = controller;
    const seen = [cron, Math.abs(Date.now() - scheduledTime) < 60_000, controller.noRetry()];
    ctx.waitUntil(scheduler.wait(20).then(() => KV.put("ran", JSON.stringify(seen))));
  },
};
