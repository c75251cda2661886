// Ways in which a write to a local route could be lost. TestWithoutThePlugin runs these.
import { assert } from "chai";
import { workersCapacitor } from "kvwasm/capacitor";
import { open, sleep } from "../support/store.js";
import { baseURL, failure, next, text, until, using, withWorker } from "./helpers.js";

async function putTwice(KV) {
  await KV.put("first", "1");
  await sleep(20);
  await KV.put("second", "2");
}

/** Each begins a request whose Worker is still at work when the host is disposed of. */
const UNDER_WAY = {
  "a request": [(KV) => putTwice(KV).then(() => new Response()), () => fetch("/api", { method: "PUT" })],
  "a Request with a body": [
    (KV) => putTwice(KV).then(() => new Response()),
    () => fetch(new Request("/api", { method: "PUT", body: "a" })),
  ],
  "a request that has been aborted": [
    (KV) => putTwice(KV).then(() => new Response()),
    () => failure(fetch("/api", { signal: AbortSignal.timeout(5) })),
  ],
  "a redirect": [
    (KV, url) =>
      url.endsWith("/to") ? putTwice(KV).then(() => new Response()) : Response.redirect(`${baseURL}/to`, 307),
    () => fetch("/api", { method: "PUT" }),
  ],
  "a streamed body that is read slowly": [
    (KV) => {
      const steps = [() => sleep(5), () => sleep(5), () => putTwice(KV)];
      const pull = async (controller) => {
        await steps.shift()();
        controller.enqueue(new Uint8Array(1));
        if (steps.length === 0) controller.close();
      };
      return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }));
    },
    async () => {
      const reader = (await fetch("/api")).body.getReader();
      while (!(await reader.read()).done) await sleep(20);
    },
  ],
};

const drained = Object.entries(UNDER_WAY).map(([name, [handle, ask]]) => [
  `drain waits for ${name}`,
  async () => {
    const kv = await open();
    const worker = { fetch: ({ url }, { KV }) => handle(KV, url) };
    const runtime = workersCapacitor({ worker, baseURL, env: { KV: kv.api } });
    await runtime.ready;
    const asking = ask();
    runtime.dispose();
    await runtime.drain();
    await kv.dispose();
    await asking;
    await using(await open(), async ({ api }) => assert.equal(await api.get("second"), "2"));
  },
]);

/** Starts a Web Worker whose first line imports the hook. It posts what `script` returns for each message. */
function thread(script) {
  const code = `import "/dist/hook.js";
    onmessage = async ({ data }) => postMessage(await (${script})(data).catch((error) => \`\${error}\`));`;
  const worker = new Worker(`/thread.js?${new URLSearchParams({ code })}`, { type: "module" });
  return async (data) => {
    worker.postMessage(data);
    return (await Promise.race([next(worker, "message"), next(worker, "error")])).data;
  };
}

async function echo(request) {
  const { pathname } = new URL(request.url);
  if (pathname === "/api/throw") throw new RangeError("from the Worker");
  return Response.json([request.method, request.headers.get("Content-Type"), await request.text()], {
    status: 201,
  });
}

export default {
  ...Object.fromEntries(drained),

  "drain does not wait for an event stream": () =>
    withWorker(
      () => new Response(new ReadableStream(), { headers: { "Content-Type": "text/event-stream" } }),
      async ({ runtime }) => {
        await next(new EventSource("/api"), "open");
        assert.isUndefined(await runtime.drain());
      },
    ),

  "a Web Worker that imports the hook reaches the Worker, and its own messages are left alone": () =>
    withWorker(echo, async ({ network }) => {
      const ask = thread(async (api) => {
        const response = await fetch(`${api}/notes/1`, {
          method: "PUT",
          onResponse() {}, // As ofetch passes it.
          body: new URLSearchParams({ a: "é" }),
        });
        const xhr = new XMLHttpRequest();
        xhr.open("POST", api);
        xhr.send("text");
        await new Promise((resolve) => xhr.addEventListener("loadend", resolve));
        const thrown = await fetch(`${api}/throw`).catch((error) => `${error}`);
        return [response.status, response.url, await response.json(), JSON.parse(xhr.response), thrown];
      });
      assert.deepEqual(await ask(`${location.origin}/api`), [
        201,
        `${location.origin}/api/notes/1`,
        ["PUT", "application/x-www-form-urlencoded;charset=UTF-8", "a=%C3%A9"],
        ["POST", "text/plain;charset=UTF-8", "text"],
        "RangeError: from the Worker",
      ]);
      assert.isEmpty(network);
    }),

  async "a Web Worker reads a stream as it comes, and its abort reaches the Worker"() {
    const { promise: cancelled, resolve: cancel } = Promise.withResolvers();
    const start = (controller) => controller.enqueue(new TextEncoder().encode("one"));
    await withWorker(
      () => new Response(new ReadableStream({ start, cancel })),
      async () => {
        const ask = thread(async (api) => {
          const controller = new AbortController();
          const reader = (await fetch(api, { signal: controller.signal })).body.getReader();
          const { value } = await reader.read();
          controller.abort();
          return [new TextDecoder().decode(value), await reader.read().catch(({ name }) => name)];
        });
        assert.deepEqual(await ask(baseURL), ["one", "AbortError"]);
        await cancelled;
      },
    );
  },

  async "a Web Worker follows the page from one host to the next, and other addresses are its own"() {
    const start = (answer) => workersCapacitor({ worker: { fetch: () => new Response(answer) }, baseURL });
    const first = start("first");
    const ask = thread(async (url) => (await fetch(url, { method: "POST", body: "echoed" })).text());
    assert.equal(await ask(baseURL), "first");
    first.dispose();
    await using(start("second"), async () => {
      assert.deepEqual([await ask(baseURL), await ask(`${location.origin}/echo`)], ["second", "echoed"]);
    });
  },

  // A page's location cannot be changed, but a Web Worker's can.
  async "with no host, a write to a phone's file server fails rather than seem to succeed"() {
    const runtime = workersCapacitor({ worker: { fetch: echo }, baseURL });
    const ask = thread(async () => {
      Object.defineProperty(self, "location", { value: new URL("https://localhost/thread.js") });
      return fetch("/api/notes/1", { method: "PUT" });
    });
    runtime.dispose();
    assert.match(await ask(), /TypeError: PUT \/api\/notes\/1 was not sent, as no host is running/);
  },

  "a frame that imports the hook reaches the page's Worker": () =>
    withWorker(echo, async () => {
      const frame = document.body.appendChild(
        Object.assign(document.createElement("iframe"), { src: "/frame" }),
      );
      await next(frame, "load");
      const response = await frame.contentWindow.fetch("/api", { method: "PUT", body: "a" });
      assert.equal(await response.text(), '["PUT","text/plain;charset=UTF-8","a"]');
      frame.remove();
    }),

  async "a frame's beacon in pagehide arrives, and its event stream outlasts a repeat of the rules"() {
    const bodies = [];
    async function handler(request) {
      if (request.method === "POST") return new Response(`${bodies.push(await request.text())}`);
      return new Response(new ReadableStream(), { headers: { "Content-Type": "text/event-stream" } });
    }
    await withWorker(handler, async () => {
      const frame = document.body.appendChild(
        Object.assign(document.createElement("iframe"), { src: "/frame" }),
      );
      await next(frame, "load");
      const inner = frame.contentWindow;
      const source = new inner.EventSource("/api");
      await next(source, "open");
      dispatchEvent(new Event("pageshow"));
      await inner.fetch("/api", { method: "POST", body: "first" });
      assert.equal(source.readyState, EventSource.OPEN);

      inner.eval(`addEventListener("pagehide", () => navigator.sendBeacon("/api", new Blob(["last"])))`);
      frame.remove();
      await until(() => `${bodies}` === "first,last");
    });
  },

  "a body can be read after clone() has replaced it": () =>
    withWorker(
      () => new Response(new Blob(["text"]).stream().pipeThrough(new TransformStream())),
      async () => {
        const response = await fetch("/api");
        assert.exists(response.body);
        const copy = response.clone();
        assert.deepEqual([await new Response(response.body).text(), await copy.text()], ["text", "text"]);
      },
    ),
};

/** The README's set-up. It needs a page that has not loaded the wasm. */
export async function withoutAPath(wasm) {
  const store = Promise.resolve().then(() => open("test", undefined, { wasm: wasm || undefined }));
  const worker = { fetch: async (_, { KV }) => new Response(`${await KV.get("a")}`) };
  const env = { KV: store.then((kv) => kv.api) };
  await using(workersCapacitor({ worker, baseURL: "https://worker.invalid", env }), async () => {
    assert.equal(await text("/notes"), "null");
    assert.equal((await fetch("/dist/kv.wasm")).headers.get("Content-Type"), "application/wasm");
  });
}
