// Routes for the table in reference/, which asks the same of a real server and of the host.
import { Hono } from "hono";

const seen = new Map();

const HEADERS =
  /^(accept|cache-control|content-(length|type)|cookie|last-event-id|pragma|referer|sec-fetch-.*|x-.*-token)$/;

export default new Hono()
  .use(async (c, next) => {
    const id = c.req.query("log");
    const headers = Object.fromEntries(Object.entries(c.req.header()).filter(([name]) => HEADERS.test(name)));
    if (id) seen.set(id, [...(seen.get(id) ?? []), { file: c.req.path.split("/").pop(), headers }]);
    if (c.req.query("slow")) await new Promise((resolve) => setTimeout(resolve, c.req.query("slow")));
    await next();
  })
  .get("/seen/:id", (c) => c.json(seen.get(c.req.param("id")) ?? []))
  .get(
    "/set",
    (c) => new Response(null, { headers: c.req.queries("cookie").map((line) => ["Set-Cookie", line]) }),
  )
  .all("/text", (c) =>
    c.body(
      c.req.query("body") || null,
      Number(c.req.query("status") ?? 200),
      JSON.parse(c.req.query("headers")),
    ),
  )
  .get("/endless", (c) => {
    const start = (controller) => controller.enqueue(new TextEncoder().encode("data: open\n\n"));
    // workerd ends a request that waits for nothing at all.
    const pull = () => new Promise((resolve) => setTimeout(resolve, 20_000));
    return c.body(new ReadableStream({ start, pull }), 200, { "Content-Type": "text/event-stream" });
  });
