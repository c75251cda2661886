// The page's end: it tells each Web Worker what the host claims, and answers the requests that come back.
import { type Undo, undoAll, wrapConstructor } from "../../transports/patch.js";
import type { Hook } from "../hook.js";
import { type Demand, type Endpoint, listen, post, type RelayedCall, type Reply } from "./messages.js";

export function interceptWorkers(hook: Hook): Undo {
  return undoAll([
    wrapConstructor("Worker", (worker) => hook.relay.serve(worker)),
    wrapConstructor("SharedWorker", ({ port }) => hook.relay.serve(port)),
  ]);
}

export class RelayServer {
  /** Those that have a hook. Weak, so that an idle Web Worker can still be collected. */
  private readonly clients = new Set<WeakRef<Endpoint>>();

  constructor(private readonly hook: Hook) {
    // Between one host and the next, a Web Worker must not see that there is none, and go to the network.
    hook.listeners.add(() => (hook.host ? this.tellAll() : queueMicrotask(() => this.tellAll())));
  }

  serve(endpoint: Endpoint): void {
    listen(endpoint, (message, [port]) => {
      if (message.type === "request") this.answer(message.call, port);
      if (message.type !== "hello") return;
      // A shared worker outlives this page, and must turn to another.
      if (this.clients.size === 0) for (const type of PAGE_EVENTS) addEventListener(type, this.onPageEvent);
      this.clients.add(new WeakRef(endpoint));
      this.tell(endpoint);
    });
  }

  private readonly onPageEvent = ({ type }: Event) => this.tellAll(type === "pagehide");

  private tellAll(leaving = false): void {
    for (const client of this.clients) {
      const endpoint = client.deref();
      if (!endpoint) this.clients.delete(client);
      else if (!leaving || endpoint instanceof MessagePort) this.tell(endpoint, leaving);
    }
  }

  private tell(endpoint: Endpoint, leaving = false): void {
    const { host, launch } = this.hook;
    // A Web Worker that is still waiting for its own page has nothing to say yet.
    if (launch.holdsReads) return;
    post(endpoint, {
      type: "rules",
      rules: leaving ? undefined : host?.claims.rules,
      launching: !launch.isOver,
    });
  }

  /** A frame calls this itself when it has no time for a message. */
  respond(relayed: RelayedCall, signal?: AbortSignal): Promise<Response> {
    const options = { ...relayed.options, signal };
    return this.hook.respond({
      ...relayed,
      url: new URL(relayed.url),
      options,
      streamed: false,
      redirects: 0,
    });
  }

  private answer(relayed: RelayedCall, port: MessagePort): void {
    const controller = new AbortController();
    let reader: ReadableStreamDefaultReader | undefined;

    port.onmessage = ({ data }: MessageEvent<Demand>) => {
      if (data === "pull") reply(port, async () => (await reader?.read())?.value);
      else if (data === "abort") controller.abort();
      else reader?.cancel().catch(() => {});
    };
    reply(port, async () => {
      const { status, statusText, headers, url, redirected, body } = await this.respond(
        relayed,
        controller.signal,
      );
      reader = body?.getReader();
      return { status, statusText, headers: [...headers], url, redirected, hasBody: body !== null };
    });
  }
}

const PAGE_EVENTS = ["pagehide", "pageshow"];

async function reply(port: MessagePort, work: () => Promise<unknown>): Promise<void> {
  try {
    port.postMessage({ value: await work() } as Reply);
  } catch (error) {
    try {
      port.postMessage({ error });
    } catch {
      port.postMessage({ error: String(error) }); // It cannot be cloned.
    }
  }
}
