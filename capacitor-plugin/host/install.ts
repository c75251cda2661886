// Puts a host together: a router, what it routes to, and the transports that feed it.
import { type Fetch, type Responder, toCall } from "../http/call.js";
import type { Route } from "../http/routes.js";
import { send } from "../http/send.js";
import { isHTTP, originOf, parseURL } from "../http/url.js";
import { runScheduled } from "../runtime/scheduled.js";
import { Background } from "./background.js";
import { Claims } from "./claims.js";
import { DeployedWorker } from "./deployed.js";
import { startDevice } from "./device.js";
import { Hook, type Host } from "./hook/hook.js";
import { shared } from "./hook/shared.js";
import { type LocalWorker, localResponder } from "./local.js";
import { breakLoops } from "./loops.js";
import { Router } from "./router.js";
import { withToken } from "./token.js";
import { stopForms } from "./transports/forms.js";
import { interceptLinks } from "./transports/links.js";
import { interceptMedia } from "./transports/media/index.js";
import { stopNativeWrites } from "./transports/native.js";
import { undoAll } from "./transports/patch.js";
import type { WorkersCapacitorOptions, WorkersCapacitorRuntime } from "./types.js";

/** What differs between a Worker that the app passes and one that the build bundled. */
interface WorkerSource {
  /** A Worker that the app passes has none, and every request runs locally. */
  routes?: Route[];
  start(env: object, host: { network: Fetch; background: Background }): Promise<LocalWorker>;
}

/** No library saves what these replace, so they need not be in the hook. */
const PAGE_TRANSPORTS = [interceptMedia, stopForms, interceptLinks, stopNativeWrites];

export function install(options: WorkersCapacitorOptions, source: WorkerSource): WorkersCapacitorRuntime {
  const { routes } = source;
  const { remote, getToken } = options;
  const base = checkBaseURL(options.baseURL);
  const background = new Background(options.onBackgroundError);
  const hook = Hook.forPage();
  const { network } = hook;
  const deployed = new DeployedWorker(
    network,
    base,
    remote?.origin,
    remote?.getToken?.bind(remote) ?? getToken,
  );
  if (routes) deployed.checkSecure();
  const claims = new Claims({
    id: Math.random(),
    baseURL: base.href,
    appOrigin: originOf(globalThis.location ?? base),
    deployedOrigin: deployed.origin,
    routes,
    amendsRemote: deployed.amendsRequests,
  });

  const start = (env: object) => source.start(env, { network, background });
  const device = startDevice(options.env ?? {}, start, {
    base,
    background,
    deliver: (call) => respond(call),
  });
  const elsewhere: Responder = (call) => send(network, call);
  const onDevice = withToken(getToken, localResponder(device));
  const local = routes ? onDevice : breakLoops(onDevice, elsewhere, base.origin);
  const to = { local, deployed: deployed.respond, elsewhere };
  const { respond }: Router = new Router(claims, to, background, device.outbox);

  // Only now, so that bad options leave the host that is running alone.
  const page = shared();
  page.dispose?.();
  const host: Host = { claims, respond, onError: background.onError };
  // In a Web Worker or a server's render there is no document.
  const others = globalThis.document ? PAGE_TRANSPORTS : [];
  const undo = undoAll([device.attach(), hook.attach(host), ...others.map((intercept) => intercept(host))]);
  function dispose(): void {
    if (page.dispose !== dispose) return;
    page.dispose = undefined;
    undo();
  }
  page.dispose = dispose;

  return {
    ready: device.ready.then(() => {}),
    drain: () => background.drain(),
    scheduled: (cron) =>
      background.during(
        device.ready.then(({ worker, env }) => runScheduled(worker, cron, env, background.waitUntil)),
      ),
    clearCookies: () => device.starting.then(() => device.cookies.jar.clear()),
    async fetchRemote(input, init) {
      const url = claims.claim(input);
      if (!url) {
        const given = input instanceof Request ? input.url : input;
        throw new TypeError(`fetchRemote takes only the Worker's URLs, at or below ${base}, not "${given}".`);
      }
      deployed.checkSecure();
      return deployed.respond(toCall(url, input, init));
    },
    dispose,
  };
}

function checkBaseURL(baseURL: string | URL): URL {
  const base = parseURL(baseURL);
  if (base && isHTTP(base)) return base;
  throw new TypeError(`baseURL must be a full address such as "https://example.com/api", not "${baseURL}".`);
}
