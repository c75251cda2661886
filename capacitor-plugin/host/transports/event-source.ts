import { EventSource as FetchEventSource } from "eventsource";
import { toCall } from "../../http/call.js";
import type { Router } from "../router.js";
import { type Undo, undoAll, wrap } from "./patch.js";

/** An EventSource for the Worker is the `eventsource` package's, which reads from a fetch of our choice. */
export function interceptEventSource(router: Router): Undo {
  const open = new Set<FetchEventSource>();

  class WorkerEventSource extends FetchEventSource {
    constructor(url: URL, init?: EventSourceInit) {
      const fetch = (_: unknown, options: RequestInit) => router.respond(toCall(url, url, options));
      super(url, { withCredentials: init?.withCredentials, fetch });
      open.add(this);
    }

    override close(): void {
      open.delete(this);
      super.close();
    }
  }

  const restore = wrap(
    globalThis,
    "EventSource",
    (found) =>
      new Proxy(found, {
        construct(target, args, newTarget) {
          const url = router.claimUnlessDirect("GET", args[0]);
          return url ? new WorkerEventSource(url, args[1]) : Reflect.construct(target, args, newTarget);
        },
        get: (target, name) =>
          name === Symbol.hasInstance ? isEventSource(target) : Reflect.get(target, name),
      }),
  );
  const isEventSource = (native: typeof EventSource) => (value: unknown) =>
    value instanceof native || value instanceof WorkerEventSource;

  // They would reconnect to this Worker for ever, and show one user's events to the next.
  const closeAll = () => {
    for (const source of open) source.close();
  };
  return undoAll([restore, closeAll]);
}
