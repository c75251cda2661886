import { discard } from "../../http/abort.js";
import { type Fetch, toCall } from "../../http/call.js";
import { withoutMark } from "../loops.js";
import type { Router } from "../router.js";
import type { Undo } from "./patch.js";

/**
 * The wrapper around the page's fetch. Clients such as better-auth's save it when they load,
 * so the next host takes over the same wrapper, unless fetch has been replaced in between.
 */
export class FetchTransport {
  private static last: FetchTransport | undefined;

  static forPage(): FetchTransport {
    const { last } = FetchTransport;
    FetchTransport.last = last && last.leftOnPage === globalThis.fetch ? last : new FetchTransport();
    return FetchTransport.last;
  }

  private readonly found = globalThis.fetch;
  private leftOnPage = this.found;
  private router: Router | undefined;

  /** The fetch beneath the wrapper. */
  readonly network: Fetch = (...args) => this.found.apply(globalThis, args);

  private readonly wrapper: Fetch = async (...args) => {
    const { router } = this;
    const url = router?.claim(args[0]);
    if (!router || !url) return this.network(...withoutMark(args));
    const [input, init] = args;
    const holder = init instanceof Request ? init : init?.body == null && input;
    if (!hasSizedBody(holder)) return router.respond(toCall(url, input, init));
    // A Request shows any body as a stream, and then the Worker would get no Content-Length.
    const call = toCall(url, input, init);
    return router.respond({ ...call, body: await new Response(call.body).arrayBuffer() });
  };

  intercept(router: Router): Undo {
    this.router = router;
    if (globalThis.fetch === this.found) globalThis.fetch = this.wrapper;
    return () => {
      this.router = undefined;
      if (globalThis.fetch === this.wrapper) globalThis.fetch = this.found;
      this.leftOnPage = globalThis.fetch;
    };
  }
}

/** Whether this is a Request that was made with a body other than a stream. */
function hasSizedBody(request: unknown): boolean {
  if (!(request instanceof Request) || request.method === "GET" || request.method === "HEAD") return false;
  const probe = request.clone();
  try {
    // Nothing tells directly, but Chromium refuses a stream with "no-cors", and WebKit with keepalive.
    return new Request(probe, { method: "POST", mode: "no-cors", keepalive: true }).body !== null;
  } catch {
    discard(probe.body);
    return false;
  }
}
