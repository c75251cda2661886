// The Worker of the host's tests. It runs both in the page and in workerd.
import { DurableObject, RpcTarget, WorkerEntrypoint, WorkflowEntrypoint } from "cloudflare:workers";
import { Hono } from "hono";
import { cors } from "hono/cors";
import files from "./files.js";
import libraries from "./libraries.js";
import platform from "./platform.js";
import recorded from "./recorded.js";
import session from "./session.js";

const STORES = ["KV", "TEAM", "FILES"];

const app = new Hono()
  .use(cors())
  .onError((error, c) => error.getResponse?.() ?? c.text(error.message, 500))
  .use(async (c, next) => {
    for (const name of c.req.queries("write") ?? []) await c.env[name].put(c.req.query("key"), "written");
    await next();
  })
  .route("/api/:area", recorded)
  .route("/api/:area", files)
  .route("/api/libraries", libraries)
  .route("/api/platform", platform)
  .route("/api/session", session)
  .get("/holders/:key", async (c) => {
    const found = await Promise.all(STORES.map((name) => c.env[name].get(c.req.param("key"))));
    return c.json(STORES.filter((_, i) => found[i]));
  })
  .all("/api/*/redirect", (c) => c.redirect(c.req.query("to"), 307))
  .all("/api/*/echo", async (c) => {
    const body = [...new Uint8Array(await c.req.arrayBuffer())];
    return c.json({ url: c.req.url, method: c.req.method, headers: c.req.header(), body });
  })
  .all("/api/*", (c) => c.text("only the Worker says this"));

export class Room extends DurableObject {}
export class Job extends WorkflowEntrypoint {}
export class Handle extends RpcTarget {}

export default class extends WorkerEntrypoint {
  fetch(request) {
    return app.fetch(request, this.env, this.ctx);
  }
}
