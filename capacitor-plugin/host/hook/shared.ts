// What all copies of the host in a page share. There may be several: the hook that the build puts ahead of
// the app, the host in the app's bundle, and another each time that a dev server reloads that.
import type { Media } from "../transports/media/index.js";
import type { Hook } from "./hook.js";

interface Shared {
  hook?: Hook;
  media?: Media;
  /** The shadow roots that a later host could not find. */
  closedRoots: Set<WeakRef<ShadowRoot>>;
  /** That of the host that is running. */
  dispose?(): void;
}

const KEY = Symbol.for("kvwasm.host");

export function shared(): Shared {
  if (!(KEY in globalThis)) Reflect.set(globalThis, KEY, { closedRoots: new Set() });
  return Reflect.get(globalThis, KEY);
}

/** The hook of the page around this frame, if that has one and is of the same origin. */
export function parentHook(): Hook | undefined {
  try {
    return parent === window ? undefined : (Reflect.get(parent, KEY) as Shared | undefined)?.hook;
  } catch {
    return undefined;
  }
}
