// Starts the device's side of a host: the Worker, and the cookies and outbox that are stored beside its data.
import type { Responder } from "../http/call.js";
import type { Background } from "./background.js";
import { Cookies } from "./cookies/index.js";
import { findStorages, type Storages } from "./entries.js";
import { whenSettled } from "./env.js";
import type { Device, LocalWorker } from "./local.js";
import { Outbox } from "./outbox/outbox.js";
import { type Undo, undoAll } from "./transports/patch.js";

export interface StartedDevice extends Device {
  outbox: Outbox;
  /** Takes over `document.cookie`, and follows `kv.clear()`. */
  attach(): Undo;
}

/** With no promise in `env`, an error from `start` is thrown before anything else has happened. */
export function startDevice(
  env: object,
  start: (env: object) => Promise<LocalWorker>,
  { base, background, deliver }: { base: URL; background: Background; deliver: Responder },
): StartedDevice {
  const starting = whenSettled(env, start);
  const outbox = new Outbox(base.origin, background);
  let stopFollowing: Undo | undefined;
  let detached = false;

  // It never settles if `env` rejects.
  const found = new Promise<Storages>((resolve) => {
    const use = (storages: Storages) => {
      outbox.use(storages);
      if (!detached) stopFollowing = storages.current.onClear(onClear);
      resolve(storages);
    };
    whenSettled(env, async (settled) => findStorages(settled, use)).catch(() => {});
  });
  const cookies = new Cookies(found, base, background.onError);

  function onClear(): void {
    cookies.jar.onClear();
    outbox.onClear().catch(background.onError);
  }

  const replay = async () => background.during(outbox.replay(await found, deliver));
  const ready = starting.then(async (worker) => replay().then(() => worker));

  /** A tab that has been closed may have left a request, which must not come after this one's later writes. */
  const onShown = () => void (document.hidden || ready.then(replay, () => {}));

  function detach(): void {
    detached = true;
    globalThis.document?.removeEventListener("visibilitychange", onShown);
    // A request that is still under way must not outlive a clear either.
    background.drain().then(() => stopFollowing?.());
  }

  function attach(): Undo {
    globalThis.document?.addEventListener("visibilitychange", onShown);
    return undoAll([cookies.intercept(), detach]);
  }
  return { base, starting, ready, cookies, background, outbox, attach };
}
