import { EventSource as FetchEventSource } from "eventsource";
import { toCall } from "../../http/call.js";
import type { Hook, Host } from "../hook/hook.js";
import { type Undo, undoAll, wrap } from "./patch.js";

/** An EventSource for the Worker is the `eventsource` package's, which reads from a fetch of our choice. */
export function interceptEventSource(hook: Hook): Undo {
  /** Each with the host that last answered it. */
  const open = new Map<FetchEventSource, { host?: Host }>();

  class WorkerEventSource extends FetchEventSource {
    constructor(url: URL, init?: EventSourceInit) {
      const served: { host?: Host } = {};
      let reported = false;
      async function fetch(_: unknown, options: RequestInit): Promise<Response> {
        if (!hook.host) await hook.launch.wait("GET", url);
        served.host = hook.host?.claims.owns(url) ? hook.host : undefined;
        return hook.respond(toCall(url, url, options)).catch((error) => {
          // An error event cannot say what went wrong. Once is enough, as it tries again for ever.
          if (!reported && !options.signal?.aborted) hook.onError(error);
          reported = true;
          throw error;
        });
      }
      super(url, { withCredentials: init?.withCredentials, fetch });
      open.set(this, served);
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
          const url = hook.take("GET", args[0]);
          return url ? new WorkerEventSource(url, args[1]) : Reflect.construct(target, args, newTarget);
        },
        get: (target, name) =>
          name === Symbol.hasInstance ? isEventSource(target) : Reflect.get(target, name),
      }),
  );
  const isEventSource = (native: typeof EventSource) => (value: unknown) =>
    value instanceof native || value instanceof WorkerEventSource;

  // They would reconnect for ever, and show one user's events to the next.
  function closeOrphans(): void {
    for (const [source, { host }] of open) if (host && host !== hook.host) source.close();
  }
  hook.listeners.add(closeOrphans);
  return undoAll([restore, () => hook.listeners.delete(closeOrphans)]);
}
