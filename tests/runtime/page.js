// The app's side. It asks one Worker the same things on workerd, which the site serves below /workerd, and on the device.
import { assert } from "chai";
import { until } from "../support/store.js";

const network = fetch;
let app;

/** What the Wrangler files have, and a secret. */
const VARS = {
  node: { GREETING: "private-greeting", LIMITS: { notes: 3 } },
  bundling: { TOKEN: "passed" },
  lacking: { OPTIONAL: undefined },
  bindings: { EVENTS: { writeDataPoint() {} } },
  sentry: { SENTRY_DSN: `http://key@${location.host}/sentry/1` },
};
VARS["service-worker"] = VARS.node;

const pageGlobals = () => [
  Object.getOwnPropertyNames(globalThis).join(),
  Object.getOwnPropertyNames(ReadableStream.prototype).join(),
  ...[
    Headers,
    Request,
    Response,
    ReadableStream,
    Date,
    Intl.DateTimeFormat,
    setTimeout,
    crypto.subtle?.digest,
  ],
  ...[Promise.prototype.then, Promise.resolve, Date.prototype.getDate, navigator.userAgent],
];

export async function start(build, worker, passed) {
  assert.equal(new Date("2026-03-01").getDate(), 28, "the browser is in Los Angeles");
  assert.equal((1234.5).toLocaleString(), "1.234,5", "the browser speaks German");
  const before = pageGlobals();
  const { LocalStorageKV, openFeature, workersCapacitor } = await import(
    `${location.origin}/builds/${build}/app.js`
  );
  const kv = await openFeature(new LocalStorageKV(build));
  // Below /api, the site's own files are not the Worker's. OpenAuth can only be at the root.
  const origin = isSecureContext ? location.origin : "https://worker.invalid";
  const baseURL = `${origin}/${["libraries", "nitro"].includes(worker) ? "" : "api"}`;
  const errors = [];
  const onBackgroundError = ({ message }) => errors.push(message);
  const env = { KV: kv.api, ...VARS[worker], ...passed };
  const runtime = workersCapacitor({ baseURL, env, onBackgroundError });
  app = { kv, runtime, worker, before, errors };
  await runtime.ready;
  return (await fetch("/api")).json();
}

export async function stop() {
  app.runtime.dispose();
  await app.runtime.drain();
  await app.kv.dispose();
  if (app.worker !== "lacking") assert.isEmpty(app.errors);
  assert.sameOrderedMembers(pageGlobals(), app.before, "the page's globals");
}

const post = (body) => (url) => [[url, { method: "POST", body }]];

function upload() {
  const form = new FormData();
  form.append("題名", "é\r\n--");
  form.append("empty", "");
  form.append('a "name"; filename="b"', "quoted");
  form.append(
    "photo",
    new File([Uint8Array.of(255, 216, 0, 128, 13, 10)], "日記.jpg", { type: "image/jpeg" }),
  );
  form.append("photo", new File([], "empty"));
  return form;
}

/** The arguments of each fetch that a row makes at once, where that is not one GET. */
const REQUESTS = {
  "the length of text": post("日記é"),
  "the length of bytes": post(new Uint16Array(8).subarray(5)),
  "the length of a Blob": post(new Blob(["blob"])),
  "the length of search parameters": post(new URLSearchParams({ a: "é" })),
  "the length of an empty POST": post(),
  "the length of a Request's body": (url) => [[new Request(url, { method: "PUT", body: "wrapped" })]],
  "the app's headers": (url) => [
    [url, { headers: { Accept: "text/csv", "Accept-Language": "ja", "X-Name": "ZoÃ«" } }],
  ],
  "a form": post(new URLSearchParams({ name: "Zoë" })),
  "an upload": post(upload()),
  "readAtLeast on a request": post("0123456789"),
  "Hono's contextStorage, with concurrent requests": (url) =>
    [30, 0, 15, 5].map((delay) => [`${url}&delay=${delay}`]),
};

function ask(send, path, row) {
  const url = `${path}?${new URLSearchParams({ row })}`;
  const describe = async (response) => ({
    status: response.status,
    headers: ["Content-Type", "Content-Disposition"].map((name) => response.headers.get(name)),
    length: row.endsWith("response's length") ? response.headers.get("Content-Length") : "",
    body: await response.text(),
  });
  return Promise.all((REQUESTS[row]?.(url) ?? [[url]]).map((args) => send(...args).then(describe)));
}

const CRON = "0 3 * * *";

export async function answers(row) {
  if (row.startsWith("cron")) {
    await network(`/workerd/${app.worker}/cdn-cgi/local/scheduled?cron=${CRON}`);
    await app.runtime.scheduled(CRON);
    await app.runtime.drain();
  }
  return {
    workerd: await ask(network, `/workerd/${app.worker}/api`, row),
    device: await ask(fetch, "/api", row),
  };
}

/** What the Worker makes of a limiter of the app's own, which refuses everything. */
export async function withTheAppsLimiter() {
  const refusing = { limit: async () => ({ success: false }) };
  await start("bindings", "bindings", { LIMITER: refusing });
  const [{ body }] = await ask(fetch, "/api", "a rate limiter counts by key and namespace");
  await stop();
  return JSON.parse(body);
}

export const failure = (row) =>
  ask(fetch, "/api", row).then(JSON.stringify, ({ message }) => `Error: ${message}`);

export const storedKeys = async () => (await app.kv.api.list()).keys.map(({ name }) => name);

export const reported = () => app.errors;

/** Runs the guide's recipe, which the site serves, and says when it ran the job. */
export async function daily() {
  const runs = [];
  globalThis.runtime = {
    ...app.runtime,
    scheduled: (cron) => runs.push(cron) && app.runtime.scheduled(cron),
  };
  const resume = () => document.dispatchEvent(new Event("visibilitychange"));
  const done = () => until(async () => (await app.kv.api.get("ran")) && localStorage.getItem("cron"));
  await import(`${location.origin}/daily.js`);
  resume();
  await done();
  resume();
  assert.lengthOf(runs, 1);
  localStorage.setItem("cron", "2000-01-01");
  resume();
  await until(() => localStorage.getItem("cron") !== "2000-01-01");
  delete globalThis.runtime;
  return runs;
}
