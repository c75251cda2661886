// Decides who answers a request that is the Worker's. How the page made it is the business of the transports.
import { collect } from "../http/body.js";
import type { FetchCall, Responder } from "../http/call.js";
import type { Background } from "./background.js";
import type { Claims } from "./claims.js";
import type { Outbox } from "./outbox/outbox.js";
import { followRedirects } from "./redirects.js";

export interface Destinations {
  local: Responder;
  deployed: Responder;
  /** Any other address, where a redirect may lead. */
  elsewhere: Responder;
}

export class Router {
  constructor(
    private readonly claims: Claims,
    private readonly to: Destinations,
    private readonly background: Background,
    private readonly outbox: Outbox,
  ) {}

  readonly respond: Responder = (call) => {
    if (!this.claims.isLocal(call.method, call.url)) return this.to.deployed(call);
    const isBuffered = call.streamed || !(call.body instanceof ReadableStream);
    return this.background.during(isBuffered ? this.respondLocally(call) : this.bufferFirst(call));
  };

  /** So that the Worker gets a Content-Length, and a redirect can send the body again. */
  private async bufferFirst(call: FetchCall): Promise<Response> {
    const body = await collect(call.body as ReadableStream, call.options.signal);
    return this.respondLocally({ ...call, body });
  }

  private respondLocally(call: FetchCall): Promise<Response> {
    const mustLast = call.options.keepalive && call.redirects === 0;
    return mustLast ? this.outbox.send(call, this.follow) : this.follow(call);
  }

  private readonly follow: Responder = (call) =>
    followRedirects(call, this.to.local, this.respondToRedirect, this.claims);

  private readonly respondToRedirect: Responder = (call) =>
    this.claims.owns(call.url) ? this.respond(call) : this.to.elsewhere(call);
}
