// XMLHttpRequest, which axios, Angular and rxjs use. Every object stays the browser's own. For one that is
// opened for the Worker, the prototype's members turn to an Exchange, so that a later patch of them is called.

import { isWrite } from "../../../http/call.js";
import { bridge, capacitorHttpIsOn } from "../../../http/capacitor.js";
import type { Hook } from "../../hook/hook.js";
import { isAppOrigin } from "../../hook/lost-write.js";
import { type Undo, undoAll, wrap, wrapConstructor, wrapGetter } from "../patch.js";
import { Exchange } from "./exchange.js";

const GETTERS = [
  "readyState",
  "status",
  "statusText",
  "responseURL",
  "response",
  "responseText",
  "responseXML",
] as const;
/** These send nothing, so the browser and any earlier patch get them too. */
const SHARED_METHODS = ["setRequestHeader", "overrideMimeType", "abort"];
const METHODS = [...SHARED_METHODS, "send", "getResponseHeader", "getAllResponseHeaders"];

type Method = (this: XMLHttpRequest, ...args: unknown[]) => unknown;

export function interceptXHR(hook: Hook): Undo {
  const prototype = (bridge.CapacitorWebXMLHttpRequest ?? globalThis.XMLHttpRequest)?.prototype;
  if (!prototype) return () => {};
  const exchanges = new WeakMap<XMLHttpRequest, Exchange>();

  const routed = (name: string) => (found: Method) =>
    function (this: XMLHttpRequest, ...args: unknown[]) {
      const exchange = exchanges.get(this);
      if (!exchange) return found.apply(this, args);
      if (SHARED_METHODS.includes(name)) found.apply(this, args);
      return Reflect.get(exchange, name).apply(exchange, args);
    };

  const routedOpen = (found: Method) =>
    function (this: XMLHttpRequest, ...args: unknown[]) {
      const [method, input, ...rest] = args as [string, string | URL, ...unknown[]];
      const url = claim(hook, `${method}`, input, rest.length > 0 && !rest[0]);
      const previous = exchanges.get(this);
      previous?.cancel();
      if (url) exchanges.set(this, new Exchange(this, `${method}`, url, hook));
      else exchanges.delete(this);
      // CapacitorHttp takes over an object that is opened in any other way.
      found.apply(this, url && capacitorHttpIsOn() ? ["GET", "/"] : args);
      // To the browser it has been open all along.
      if (previous && previous.readyState !== this.OPENED) this.dispatchEvent(new Event("readystatechange"));
    };

  const methods = prototype as unknown as Record<string, Method>;
  const patched: Record<string, { method: Method; undo: Undo }> = {};
  function patchMethods(): void {
    for (const name of ["open", ...METHODS]) {
      if (patched[name]?.method === methods[name]) continue;
      const undo = wrap(methods, name, name === "open" ? routedOpen : routed(name));
      patched[name] = { method: methods[name], undo };
    }
  }
  patchMethods();

  return undoAll([
    ...GETTERS.map((name) =>
      wrapGetter(prototype, name, (xhr, found) =>
        exchanges.has(xhr) ? exchanges.get(xhr)?.[name] : found(),
      ),
    ),
    // CapacitorHttp overwrites the methods whenever it makes an object.
    ...(capacitorHttpIsOn() ? [wrapConstructor("XMLHttpRequest", patchMethods)] : []),
    () => undoAll(Object.values(patched).map(({ undo }) => undo))(),
  ]);
}

function claim(hook: Hook, method: string, input: string | URL, isSync: boolean): URL | undefined {
  // Left to the browser, a remote upload reports its real progress.
  if (!isSync) return hook.take(method, input, { evenDirect: hook.host?.claims.rules.amendsRemote });
  const url = hook.take(method, input);
  // It cannot wait for a host, and until there is one only this is sure to be the Worker's.
  if (!url || !(hook.host || (isWrite(method) && isAppOrigin(url)))) return undefined;
  throw new DOMException(
    `The Worker cannot answer a synchronous XMLHttpRequest for ${url.pathname}. ` +
      "Leave out the third argument of open(), or use fetch.",
    "InvalidAccessError",
  );
}
