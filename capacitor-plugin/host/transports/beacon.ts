import { discard } from "../../http/abort.js";
import { toCall } from "../../http/call.js";
import type { Hook } from "../hook/hook.js";
import { type Undo, wrap } from "./patch.js";

export function interceptBeacons(hook: Hook): Undo {
  return wrap(
    Object.getPrototypeOf(navigator) as Navigator,
    "sendBeacon",
    (found) =>
      function (this: Navigator, ...args) {
        const url = hook.take("POST", args[0]);
        if (!url) return found.apply(this, args);
        if (!hook.host && hook.launch.holds("POST", url)) {
          // If it turns out not to be the Worker's, it must go as the browser sends it.
          hook.launch.wait("POST", url).then(() => this.sendBeacon(...args));
          return true;
        }
        try {
          const call = toCall(url, url, { method: "POST", body: args[1], keepalive: true });
          const responding = hook.respond({ ...call, purpose: { mode: "no-cors" } });
          responding.then((response) => discard(response.body), hook.onError);
          return true;
        } catch (error) {
          hook.onError(error);
          return false;
        }
      },
  );
}
