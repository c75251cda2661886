// The older form of Worker, whose bindings are globals.
import { table } from "../table.js";

let current;

const worker = table({
  "global bindings": async () => {
    await KV.put("greeting", GREETING);
    return [await KV.get("greeting"), self.LIMITS, typeof globalThis.KV.list];
  },
  "what an old compatibility date leaves out": () => [typeof Temporal, typeof process, typeof Buffer],
  "cron as an event": () => KV.get("ran", "json"),
  "the event": (request) => [
    current.type,
    current.request === request,
    current instanceof FetchEvent,
    typeof current.waitUntil,
  ],
});

addEventListener("fetch", (event) => {
  current = event;
});
self.addEventListener("fetch", (event) => event.respondWith(worker.fetch(event.request)));
addEventListener("scheduled", (event) => {
  const seen = [event.type, event.cron, typeof event.scheduledTime, event instanceof ScheduledEvent];
  event.waitUntil(KV.put("ran", JSON.stringify(seen)));
});
