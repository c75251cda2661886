// What Worker code sees of its platform. The page and workerd must give the same answers.
import { env, waitUntil } from "cloudflare:workers";
import { Hono } from "hono";
import { getRuntimeKey } from "hono/adapter";

const { KV: importedAtStart } = env;
const { fetch: takenFromGlobal } = globalThis;

export default new Hono()
  .get("/requests", async (c) => {
    const headers = { Cookie: "a=1", Origin: "https://example.com" };
    const first = () => new Request("https://example.com/", { method: "POST", headers, body: "body" });
    const changed = first();
    changed.headers.set("Cookie", "a=2");
    const requests = [
      first(),
      first().clone().clone(),
      new Request(first()),
      new Request("https://example.com/moved", first()),
      new Request(first(), { method: "PUT", headers: undefined }),
      new Request(first(), { headers: { Cookie: "b=1" } }),
      new Request(first(), { body: new Blob(["stream"]).stream() }),
      new globalThis.Request(changed),
    ];
    const describe = async (r) => [r instanceof Request, r.url, r.method, [...r.headers], await r.text()];
    return c.json(await Promise.all(requests.map(describe)));
  })
  .get("/responses", async (c) => {
    const headers = ["a=1; Expires=Wed, 21 Oct 2099 07:28:00 GMT", "b=2"].map((value) => [
      "Set-Cookie",
      value,
    ]);
    const first = () => new Response("body", { status: 201, statusText: "Made", headers });
    const changed = first();
    changed.headers.append("Set-Cookie", "c=3");
    const responses = [
      first().clone().clone(),
      new Response(first().body, first()),
      new self.Response("other", changed),
      Response.json({ a: 1 }, { headers }),
      Response.redirect("https://example.com/", 307).clone(),
      new Response("", { status: 204 }),
    ];
    const describe = async (r) => [r instanceof Response, r.status, [...r.headers], await r.text()];
    return c.json(await Promise.all(responses.map(describe)));
  })
  .get("/edited", () => {
    const response = new Response("{}", { headers: { "Cache-Control": "no-store" } });
    response.headers.delete("Cache-Control");
    response.headers.set("Content-Type", "application/json");
    return response;
  })
  .get("/globals", async (c) => {
    await new Promise((resolve) => globalThis.setTimeout(resolve));
    return c.json([typeof window, typeof document, getRuntimeKey(), EDITION]);
  })
  .get("/cache", async (c) => {
    await caches.default.put(c.req.url, new Response("kept", { headers: { "Cache-Control": "max-age=60" } }));
    return c.json((await caches.default.match(c.req.url)) ?? "missed");
  })
  .get("/later", (c) => {
    waitUntil(
      new Promise((resolve) => setTimeout(resolve, 10)).then(() => importedAtStart.put("later", "done")),
    );
    return c.body(null);
  })
  .get("/aborted", (c) => {
    const { readable, writable } = new TransformStream();
    const written = writable.getWriter().write("begun");
    c.executionCtx.waitUntil(written.then(() => c.executionCtx.abort(new Error("enough"))).catch(() => {}));
    return new Response(readable);
  })
  .post("/outbound", async (c) => {
    const forwarded = new Request(new URL("/api/local/echo", c.req.url), c.req.raw);
    forwarded.headers.set("Via-Worker", "yes");
    const response = await { bare: fetch, global: takenFromGlobal }[c.req.query("by")](forwarded);
    return c.json({ isResponse: response instanceof Response, ...(await response.json()) });
  });
