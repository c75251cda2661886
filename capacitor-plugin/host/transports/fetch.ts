import { ACCEPT_WASM } from "../../../web/wasm/accept.js";
import { type Fetch, headerOf, toCall } from "../../http/call.js";
import type { Hook } from "../hook/hook.js";
import { withoutMark } from "../loops.js";
import type { Undo } from "./patch.js";

/** The wrapper around the page's fetch. */
export class FetchTransport {
  private readonly found = globalThis.fetch;
  private leftOnPage = this.found;

  constructor(private readonly hook: Hook) {}

  /** The fetch beneath the wrapper. */
  readonly network: Fetch = (...args) => this.found.apply(globalThis, args);

  private readonly wrapper: Fetch = async (...args) => {
    const { hook } = this;
    const [input, init] = args;
    const method = init?.method ?? (input instanceof Request ? input.method : "GET");
    const url = hook.take(method, input, { evenDirect: true });
    if (!url || headerOf(args, "accept") === ACCEPT_WASM) return this.network(...withoutMark(args));
    if (hook.host || !hook.launch.holds(method, url)) return hook.respond(toCall(url, input, init));
    // If it turns out not to be the Worker's, it must go on untouched.
    await hook.launch.wait(method, url);
    return this.wrapper(...args);
  };

  /** Whether nothing has replaced fetch since the wrapper was taken out. */
  get isAsLeft(): boolean {
    return this.leftOnPage === globalThis.fetch;
  }

  intercept(): Undo {
    if (globalThis.fetch === this.found) globalThis.fetch = this.wrapper;
    return () => {
      if (globalThis.fetch === this.wrapper) globalThis.fetch = this.found;
      this.leftOnPage = globalThis.fetch;
    };
  }
}
