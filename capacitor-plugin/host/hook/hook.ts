// The hook sits in fetch and the other calls that make requests, and hands those that are the Worker's to a host.
// A host that finds none installs one for as long as it runs. The build pins one ahead of all of the app's code,
// so that whatever a library saves or wraps leads to it.
import { type Fetch, type FetchCall, isWrite, type Responder } from "../../http/call.js";
import { send } from "../../http/send.js";
import { resolve } from "../../http/url.js";
import type { Claims } from "../claims.js";
import { interceptBeacons } from "../transports/beacon.js";
import { interceptEventSource } from "../transports/event-source.js";
import { FetchTransport } from "../transports/fetch.js";
import { type Undo, undoAll } from "../transports/patch.js";
import { interceptXHR } from "../transports/xhr/index.js";
import { forKeepalive, rememberBlobs } from "./keepalive.js";
import { Launch } from "./launch.js";
import { wouldBeLost, writeIsLost } from "./lost-write.js";
import { followParent } from "./relay/client.js";
import { interceptWorkers, RelayServer } from "./relay/server.js";
import { shared } from "./shared.js";

/** A running host, as the transports see it. */
export interface Host {
  readonly claims: Claims;
  /** Answers a request that it has claimed. */
  readonly respond: Responder;
  readonly onError: (error: unknown) => void;
}

export class Hook {
  /** Clients such as better-auth's save fetch, so the next host takes over the same hook if it can. */
  static forPage(): Hook {
    const page = shared();
    if (!page.hook?.isReusable) page.hook = new Hook();
    return page.hook;
  }

  readonly launch = new Launch();
  /** Called whenever `host` has changed, or the launch has moved on. */
  readonly listeners = new Set<() => void>();

  readonly relay = new RelayServer(this);

  private readonly fetch = new FetchTransport(this);
  private own: Host | undefined;
  private inherited: Host | undefined;
  private uninstall: Undo | undefined;
  private pinned = false;

  /** The fetch beneath the hook. */
  readonly network: Fetch = this.fetch.network;

  /** In a Web Worker or a frame, it is that of the page. */
  get host(): Host | undefined {
    return this.own ?? this.inherited;
  }

  private get isReusable(): boolean {
    return this.uninstall !== undefined || this.fetch.isAsLeft;
  }

  pin(): void {
    if (this.pinned) return;
    this.pinned = true;
    this.install();
    if (!this.own) this.launch.begin(followParent(this), () => this.changed());
  }

  attach(host: Host): Undo {
    this.install();
    this.own = host;
    this.launch.end();
    this.changed();
    return () => {
      this.own = undefined;
      this.changed();
      if (this.pinned) return;
      this.uninstall?.();
      this.uninstall = undefined;
    };
  }

  inherit(host: Host | undefined): void {
    this.inherited = host;
    this.changed();
  }

  private install(): void {
    const others = [interceptXHR, interceptBeacons, interceptEventSource, interceptWorkers, rememberBlobs];
    this.uninstall ??= undoAll([this.fetch.intercept(), ...others.map((intercept) => intercept(this))]);
  }

  private changed(): void {
    for (const listener of this.listeners) listener();
  }

  /**
   * Returns the full URL of a request that has to go through `respond`. A remote route at the deployed
   * Worker's own address does so only with `evenDirect`.
   */
  take(method: string, input: RequestInfo | URL, { evenDirect = false } = {}): URL | undefined {
    const { host } = this;
    if (host) {
      return evenDirect ? host.claims.claim(input) : host.claims.claimUnlessDirect(method, input as string);
    }
    if (!isWrite(method) && !this.launch.holdsReads) return undefined;
    const url = resolve(input);
    return url && (this.launch.holds(method, url) || wouldBeLost(method, url)) ? url : undefined;
  }

  /** Answers a request that has been taken. It may turn out not to be the Worker's after all. */
  readonly respond: Responder = (given) => {
    const { host } = this;
    const call = given.options.keepalive ? forKeepalive(given) : given;
    if (host?.claims.owns(call.url)) return host.respond(call);
    return host ? send(this.network, call) : this.respondWithoutHost(call);
  };

  private async respondWithoutHost(call: FetchCall): Promise<Response> {
    const { method, url } = call;
    await this.launch.wait(method, url);
    if (this.host) return this.respond(call);
    if (wouldBeLost(method, url)) throw writeIsLost(method, url);
    return send(this.network, call);
  }

  /** Reports a failure that no caller is told of. */
  readonly onError = (error: unknown): void => (this.host?.onError ?? console.error)(error);
}
