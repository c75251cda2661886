// The older form of Worker, which listens for events and finds its bindings among the globals.
import { unavailable } from "../../unavailable.js";
import * as events from "./events.js";

type Listener = ((event: Event) => void) | { handleEvent(event: Event): void };

// Not on an EventTarget, which would swallow what they throw.
const fetchListeners = new Set<Listener>();
const scheduledListeners = new Set<Listener>();
const listeners = new Map(Object.entries({ fetch: fetchListeners, scheduled: scheduledListeners }));

export function addEventListener(type: string, listener: Listener, options?: AddEventListenerOptions): void {
  if (!listeners.get(type)?.add(listener)) events.addEventListener(type, listener, options);
}

export function removeEventListener(type: string, listener: Listener): void {
  if (!listeners.get(type)?.delete(listener)) events.removeEventListener(type, listener);
}

function call(listener: Listener, event: Event): void {
  if (typeof listener === "function") listener(event);
  else listener.handleEvent(event);
}

interface Context {
  waitUntil(work: unknown): void;
}

export class ExtendableEvent extends Event {
  readonly #ctx: Context;

  constructor(type: string, ctx: Context) {
    super(type);
    this.#ctx = ctx;
  }

  waitUntil(work: unknown): void {
    this.#ctx.waitUntil(work);
  }
}

export class FetchEvent extends ExtendableEvent {
  response?: unknown;

  constructor(
    readonly request: Request,
    ctx: Context,
  ) {
    super("fetch", ctx);
  }

  respondWith(response: unknown): void {
    this.response = response;
  }

  passThroughOnException(): void {}
}

export class ScheduledEvent extends ExtendableEvent {
  noRetry(): void {}
}

Object.defineProperties(globalThis, Object.getOwnPropertyDescriptors(__scope.env));

__exportDefault({
  fetch(request: Request, _env: object, ctx: Context): unknown {
    const event = new FetchEvent(request, ctx);
    for (const listener of fetchListeners) {
      call(listener, event);
      if (event.response) return event.response;
    }
    throw unavailable("The origin server, which gets a request that no listener responds to,");
  },

  scheduled(controller: object, _env: object, ctx: Context): void {
    if (scheduledListeners.size === 0) throw new TypeError('The Worker has no "scheduled" listener.');
    const event = Object.assign(new ScheduledEvent("scheduled", ctx), controller);
    for (const listener of scheduledListeners) call(listener, event);
  },
});
