// Puts a host together: a router, what it routes to, and the transports that feed it.

import { type Fetch, toCall } from "../http/call.js";
import type { Route } from "../http/routes.js";
import { send } from "../http/send.js";
import { WorkerAddress } from "./address.js";
import { Background } from "./background.js";
import { DeployedWorker } from "./deployed.js";
import { whenSettled } from "./env.js";
import { type LocalWorker, localResponder } from "./local.js";
import { breakLoops } from "./loops.js";
import { type Responder, Router } from "./router.js";
import { interceptBeacons } from "./transports/beacon.js";
import { interceptEventSource } from "./transports/event-source.js";
import { FetchTransport } from "./transports/fetch.js";
import { stopForms } from "./transports/forms.js";
import { interceptMedia } from "./transports/media/index.js";
import { undoAll } from "./transports/patch.js";
import { interceptXHR } from "./transports/xhr/index.js";
import type { WorkersCapacitorOptions, WorkersCapacitorRuntime } from "./types.js";

/** What differs between a Worker that the app passes and one that the build bundled. */
interface WorkerSource {
  /** A Worker that the app passes has none, and every request runs locally. */
  routes?: Route[];
  start(env: object, host: { base: URL; network: Fetch; background: Background }): Promise<LocalWorker>;
}

const PAGE_TRANSPORTS = [interceptXHR, interceptBeacons, interceptEventSource, interceptMedia, stopForms];

let installed: Router | undefined;

export function install(options: WorkersCapacitorOptions, source: WorkerSource): WorkersCapacitorRuntime {
  if (installed) throw new Error("A Worker host is already installed: dispose() of it first.");
  const { routes } = source;
  const address = new WorkerAddress(options.baseURL);
  const { base } = address;
  const background = new Background(options.onBackgroundError);
  const fetchTransport = FetchTransport.forPage();
  const { network } = fetchTransport;
  const deployed = new DeployedWorker(network, base, options.remote);
  if (routes) deployed.checkSecure();

  const starting = whenSettled(options.env ?? {}, (env) => source.start(env, { base, network, background }));
  const elsewhere: Responder = (call) => send(network, call);
  const onDevice = localResponder(starting, base, background.waitUntil);
  const local = routes ? onDevice : breakLoops(onDevice, elsewhere, base.origin);
  const router = new Router(address, routes, { local, deployed, elsewhere });

  // In a Web Worker or a server's render there is no document, and only fetch is intercepted.
  const others = globalThis.document ? PAGE_TRANSPORTS : [];
  const undo = undoAll([
    fetchTransport.intercept(router),
    ...others.map((intercept) => intercept(router, background)),
  ]);
  installed = router;

  return {
    ready: starting.then(() => {}),
    drain: () => background.drain(),
    clearCookies: async () => (await starting).cookies?.clear(),
    async fetchRemote(input, init) {
      const url = address.claim(input);
      if (!url) {
        const given = input instanceof Request ? input.url : input;
        throw new TypeError(`fetchRemote takes only the Worker's URLs, at or below ${base}, not "${given}".`);
      }
      deployed.checkSecure();
      return deployed.respond(toCall(url, input, init));
    },
    dispose() {
      if (installed !== router) return;
      installed = undefined;
      router.close();
      undo();
    },
  };
}
