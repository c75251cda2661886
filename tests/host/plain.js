// The host with a Worker that the app passes.
import { assert } from "chai";
import { LocalStorageKV, openFeature } from "kvwasm";
import { workersCapacitor } from "kvwasm/capacitor";
import { baseURL, failure, nextChunk, tap, text, using, withWorker } from "./helpers.js";

const echoURL = (request) => new Response(request.url);
const never = () => new Promise(() => {});
const pause = () => new Promise((resolve) => setTimeout(resolve, 5));

export default {
  async "a Worker reaches the KV that it is given"() {
    const worker = {
      async fetch(request, env) {
        await env.KV.put("note", request.body);
        return new Response(await env.KV.get("note", "stream"));
      },
    };
    await using(await openFeature(new LocalStorageKV("settings")), (kv) =>
      using(workersCapacitor({ worker, baseURL, env: { KV: kv.api } }), async () => {
        assert.equal(await text("/api/note", { method: "PUT", body: "héllo" }), "héllo");
        assert.equal(await kv.api.get("note"), "héllo");
      }),
    );
  },

  "the Worker sees its requests under baseURL's origin": () =>
    withWorker(echoURL, async () => {
      for (const [input, seen] of [
        ["/api", "/api"],
        ["api/", "/api/"],
        ["/api/x?a=%20&b#fragment", "/api/x?a=%20&b"],
        ["/other/../api/x", "/api/x"],
        ["/%61pi/x", "/%61pi/x"],
        ["/api/%E0%A4%A", "/api/%E0%A4%A"],
        ["https://WORKER.invalid:443/api/x", "/api/x"],
        ["capacitor://localhost/api/x", "/api/x"],
        [new URL("/api/x", location), "/api/x"],
        [new Request("/api/x"), "/api/x"],
      ]) {
        assert.equal(await text(input), `https://worker.invalid${seen}`);
      }
    }),

  "all else reaches the earlier fetch with its arguments untouched": () =>
    withWorker(echoURL, async ({ network }) => {
      const request = new Request("/apiary", { method: "POST", body: "unread" });
      for (const args of [
        ["/"],
        ["/apiary", { method: "POST" }],
        ["/API"],
        ["/api%2Fx"],
        ["/api/../secret"],
        ["http://worker.invalid/api"],
        ["https://worker.invalid:8443/api"],
        ["https://worker.invalid.other.invalid/api"],
        ["other://localhost/api"],
        ["capacitor://elsewhere/api"],
        ["data:/api"],
        ["http://["],
        [request],
      ]) {
        assert.equal(await text(...args), "network", String(args[0]));
        assert.sameOrderedMembers(network.pop(), args);
      }
      assert.isFalse(request.bodyUsed);
    }),

  async "a baseURL may end in a slash, or be a whole origin"() {
    const answers = (expected) => async () =>
      assert.equal(await text(location.origin + expected), `https://worker.invalid${expected}`);
    await withWorker(echoURL, answers("/api"), { baseURL: `${baseURL}/` });
    await withWorker(echoURL, answers("//other.invalid/x"), { baseURL: "https://worker.invalid" });
  },

  // A page's location cannot be changed, but a Web Worker's can.
  async "an app on a custom scheme is told from other custom schemes"() {
    const script = `
      import { workersCapacitor } from "${location.origin}/dist/capacitor.js";
      const answers = [];
      for (const app of ["capacitor://localhost/notes/1", "ionic://app/"]) {
        Object.defineProperty(self, "location", { value: new URL(app), configurable: true });
        self.fetch = async () => new Response("network");
        const host = workersCapacitor({ baseURL: "${baseURL}", worker: { fetch: (r) => new Response(r.url) } });
        for (const url of ["/api/x", "ionic://app/api/x"]) answers.push(await (await fetch(url)).text());
        host.dispose();
      }
      postMessage(answers);`;
    const thread = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })), {
      type: "module",
    });
    const { data } = await new Promise((onmessage, onerror) => Object.assign(thread, { onmessage, onerror }));
    assert.deepEqual(data, [`${baseURL}/x`, "network", `${baseURL}/x`, `${baseURL}/x`]);
  },

  "a request arrives whole, with Origin and without the page's own Cookie": () =>
    withWorker(
      async (request) =>
        Response.json([request.method, Object.fromEntries(request.headers), await request.text()]),
      async () => {
        const init = {
          method: "PUT",
          headers: { A: "1", Cookie: "forged=1" },
          body: new URLSearchParams({ b: "2" }),
        };
        const headers = {
          a: "1",
          "content-type": "application/x-www-form-urlencoded;charset=UTF-8",
          host: "worker.invalid",
          "kvwasm-request": baseURL,
          origin: "https://worker.invalid",
        };
        for (const args of [
          ["/api", init],
          [new Request("/api", init)],
          [new Request("/api", { ...init, method: "POST" }), { method: "PUT", headers: undefined }],
          ["/api", new Request("/elsewhere", init)],
        ]) {
          const [method, seen, body] = JSON.parse(await text(...args));
          assert.deepEqual([method, body, seen.cookie], ["PUT", "b=2", undefined]);
          assert.include(seen, headers);
        }
      },
    ),

  async "a form arrives as the browser would send it"() {
    const body = new FormData();
    body.append('a"\r\nX: y\n', "é\nb\r");
    body.append("file", new File(["one\ntwo"], 'a "ü"\n.txt', { type: "text/plain" }));
    body.append("file", new Blob([]));
    const sent = await text("/echo", { method: "POST", body });
    const withoutBoundary = (form) => form.replaceAll(form.split("\r\n")[0], "--");

    await withWorker(
      async (request) =>
        Response.json([await request.clone().text(), (await request.formData()).getAll("file").length]),
      async () => {
        const [seen, files] = JSON.parse(await text("/api", { method: "POST", body }));
        assert.equal(withoutBoundary(seen), withoutBoundary(sent));
        assert.equal(files, 2);
      },
    );
  },

  "a response has its URL, and no body for HEAD": () =>
    withWorker(echoURL, async () => {
      const response = await fetch("/api/x#fragment", { method: "HEAD" });
      assert.deepEqual([response.clone().url, response.redirected], [`${location.origin}/api/x`, false]);
      assert.isNull(response.body);
    }),

  async "an error or a 404 is never retried on the network"() {
    const thrown = new RangeError("from the Worker");
    const answers = [() => new Response(null, { status: 404 }), () => Promise.reject(thrown), () => "text"];
    await withWorker(
      () => answers.shift()(),
      async ({ network }) => {
        assert.equal((await fetch("/api")).status, 404);
        assert.equal(await failure(fetch("/api")), thrown);
        assert.match((await failure(fetch("/api/x"))).message, /no Response to GET \/api\/x/);
        assert.isEmpty(network);
      },
    );
  },

  "bodies stream both ways": () =>
    withWorker(
      (request) => new Response(request.body),
      async () => {
        for (const post of [(init) => fetch("/api", init), (init) => fetch(new Request("/api", init))]) {
          const upload = tap();
          const reader = (
            await post({ method: "POST", body: upload.stream, duplex: "half" })
          ).body.getReader();
          for (const chunk of ["one", "two"]) {
            upload.write(chunk);
            assert.equal(await nextChunk(reader), chunk);
          }
          upload.close();
          assert.isTrue((await reader.read()).done);
        }
      },
    ),

  async "an abort rejects the call, and the Worker hears of it"() {
    const seen = [];
    const upload = tap();
    const handler = (request) => {
      seen.push({ signal: request.signal, reading: failure(request.text()) });
      return never();
    };
    await withWorker(handler, async () => {
      assert.equal(await failure(fetch("/api", { signal: AbortSignal.abort("early") })), "early");
      assert.isEmpty(seen);

      const controller = new AbortController();
      const pending = fetch("/api", {
        method: "POST",
        body: upload.stream,
        duplex: "half",
        signal: controller.signal,
      });
      await pause();
      controller.abort();
      assert.equal((await failure(pending)).name, "AbortError");
      assert.isTrue(seen[0].signal.aborted);
      await Promise.all([seen[0].reading, upload.cancelled]);
    });
  },

  async "an abort ends a body that is being read"() {
    const download = tap();
    await withWorker(
      () => new Response(download.stream),
      async () => {
        const controller = new AbortController();
        const reader = (await fetch("/api", { signal: controller.signal })).body.getReader();
        download.write("one");
        assert.equal(await nextChunk(reader), "one");
        controller.abort("enough");
        assert.equal(await failure(reader.read()), "enough");
        assert.equal(await download.cancelled, "enough");
      },
    );
  },

  "an abort fails a body that has not been read": () =>
    withWorker(echoURL, async () => {
      const controller = new AbortController();
      const response = await fetch("/api", { signal: controller.signal });
      await pause();
      controller.abort();
      assert.equal((await failure(response.text())).name, "AbortError");
    }),

  async "drain awaits waitUntil work, and failures are reported"() {
    const events = [];
    const handler = (_request, _env, { waitUntil }) => {
      waitUntil(Promise.reject("failed"));
      waitUntil(pause().then(() => waitUntil(pause().then(() => events.push("nested")))));
      return new Response();
    };
    const test = async ({ runtime }) => {
      await fetch("/api");
      assert.notInclude(events, "nested");
      await runtime.drain();
      assert.deepEqual(events, ["failed", "nested"]);
    };
    await withWorker(handler, test, { onBackgroundError: (error) => events.push(error) });
  },

  async "ctx.abort fails the request, even if the Worker catches it or is waiting"() {
    const reason = new Error("enough");
    const abort = (ctx, ...args) => assert.throws(() => ctx.abort(...args));
    const handlers = {
      caught: (ctx) => new Response(abort(ctx, reason).message),
      waiting: (ctx) => pause().then(() => abort(ctx, reason) && never()),
      bare: (ctx) => abort(ctx) && never(),
    };
    const handler = (request, _env, ctx) => handlers[request.url.split("/").at(-1)](ctx);
    await withWorker(handler, async () => {
      assert.equal(await failure(fetch("/api/caught")), reason);
      assert.equal(await failure(fetch("/api/waiting")), reason);
      assert.include((await failure(fetch("/api/bare"))).message, "ctx.abort()");
    });
  },

  async "a second host replaces the first, unless its options are bad, and dispose puts fetch back"() {
    const found = fetch;
    const start = (answer, options) =>
      workersCapacitor({ worker: { fetch: () => new Response(answer) }, baseURL, ...options });
    const first = start("first");
    assert.throws(() => start("bad", { baseURL: "/api" }), /baseURL/);
    assert.equal(await text("/api"), "first");
    await using(start("second"), async () => {
      assert.equal(await text("/api"), "second");
      first.dispose();
      assert.equal(await text("/api"), "second");
    });
    assert.equal(fetch, found);
  },

  "bad options name their cause and leave fetch alone"() {
    const found = fetch;
    const worker = { fetch: echoURL };
    assert.throws(() => workersCapacitor({ baseURL }), /pass `worker`, or add workersCapacitorPlugin/);
    assert.throws(() => workersCapacitor({ baseURL, worker: { default: worker } }), /no fetch handler/);
    assert.throws(() => workersCapacitor({ worker, baseURL: "/api" }), /baseURL must be .* not "\/api"/);
    assert.throws(() => workersCapacitor({ worker, baseURL: "localhost:8787" }), /baseURL must be/);
    assert.equal(fetch, found);
  },
};
