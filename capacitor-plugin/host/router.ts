// Decides who answers a request. How the page made it is the business of the transports.

import type { FetchCall } from "../http/call.js";
import { dispatch, type Route } from "../http/routes.js";
import type { WorkerAddress } from "./address.js";
import type { DeployedWorker } from "./deployed.js";
import { followRedirects } from "./redirects.js";

export type Responder = (call: FetchCall) => Promise<Response>;

export interface Destinations {
  local: Responder;
  deployed: DeployedWorker;
  /** Any other address, where a redirect may lead. */
  elsewhere: Responder;
}

export class Router {
  private closed = false;

  constructor(
    readonly address: WorkerAddress,
    /** Without routes, every request runs locally. */
    private readonly routes: Route[] | undefined,
    private readonly to: Destinations,
  ) {}

  /** Returns the full URL of a request that is the Worker's. */
  claim(input: RequestInfo | URL): URL | undefined {
    return this.closed ? undefined : this.address.claim(input);
  }

  /**
   * Like `claim`, but leaves to the browser what it would deliver correctly by itself: a remote route
   * at the deployed Worker's own address. So a video there still streams, and needs no CORS.
   */
  claimUnlessDirect(method: string, input: string | URL): URL | undefined {
    const url = this.claim(input);
    return url && (this.isLocal(method, url) || url.origin !== this.to.deployed.origin) ? url : undefined;
  }

  /** Whether a remote request needs more than its address: a bearer token, or help past CapacitorHttp. */
  get amendsRemote(): boolean {
    return this.to.deployed.amendsRequests;
  }

  isLocal(method: string, url: URL): boolean {
    return !this.routes || dispatch(this.routes, method, url.pathname) === "local";
  }

  /** Answers a request that has been claimed. */
  readonly respond: Responder = (call) => {
    if (!this.isLocal(call.method, call.url)) return this.to.deployed.respond(call);
    return followRedirects(call, this.to.local, this.respondToRedirect, this.address);
  };

  private readonly respondToRedirect: Responder = (call) =>
    this.address.owns(call.url) ? this.respond(call) : this.to.elsewhere(call);

  /** From now on it claims nothing, so a transport that cannot be removed lets everything pass. */
  close(): void {
    this.closed = true;
  }
}
