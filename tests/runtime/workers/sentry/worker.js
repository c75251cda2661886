// A Hono Worker wrapped in Sentry, which reads its address and its release from `env`.
import * as Sentry from "@sentry/cloudflare";
import { Hono } from "hono";
import { table } from "../table.js";

const rows = table({
  "KV through Sentry's wrapper": async (_, { KV }) => {
    await KV.put("note", "é");
    return [await KV.get("note"), KV.constructor.name];
  },
  "a spread context": (_request, _env, ctx) => [{ ...ctx }.props, "exports" in { ...ctx }],
  "an error is sent": async () => {
    Sentry.setTag("user", "zoë");
    await scheduler.wait(1);
    // Sentry drops an error that is the same as the last.
    return Sentry.captureException(new RangeError(`for Sentry ${Math.random()}`)).length;
  },
});

const app = new Hono().all("*", (c) => rows.fetch(c.req.raw, c.env, c.executionCtx));

export default Sentry.withSentry(() => ({ tracesSampleRate: 1 }), app);
