// A direct call of CapacitorHttp goes to native code, past every transport. A write to a local route is stopped.
import { isWrite } from "../../http/call.js";
import { bridge, onPhone } from "../../http/capacitor.js";
import { OURS } from "../../http/native-request.js";
import type { Host } from "../hook/hook.js";
import { type Undo, wrap } from "./patch.js";

export function stopNativeWrites({ claims }: Host): Undo {
  const { Capacitor } = bridge;
  if (!Capacitor || !onPhone()) return () => {};
  return wrap(Capacitor, "nativePromise", (found) => (plugin, call, options) => {
    if (plugin === "CapacitorHttp" && options && !(OURS in options)) {
      const given = options as { url: string; method?: string };
      const method = (call === "request" ? (given.method ?? "GET") : call).toUpperCase();
      const url = isWrite(method) && claims.claim(given.url);
      if (url && claims.isLocal(method, url)) return Promise.reject(refusal(method, url));
    }
    return found.call(Capacitor, plugin, call, options);
  });
}

function refusal(method: string, { pathname }: URL): Error {
  return new TypeError(
    `${method} ${pathname} runs on the device, which CapacitorHttp cannot reach. ` +
      "Use fetch, or runtime.fetchRemote to ask the deployed Worker.",
  );
}
