import { discard } from "../../http/abort.js";
import { toCall } from "../../http/call.js";
import type { Background } from "../background.js";
import type { Router } from "../router.js";
import { type Undo, wrap } from "./patch.js";

/** A beacon is a POST that nobody waits for, so it counts as background work. */
export function interceptBeacons(router: Router, background: Background): Undo {
  return wrap(
    Object.getPrototypeOf(navigator) as Navigator,
    "sendBeacon",
    (found) =>
      function (this: Navigator, ...args) {
        const url = router.claimUnlessDirect("POST", args[0]);
        if (!url) return found.apply(this, args);
        const call = toCall(url, url, { method: "POST", body: args[1], keepalive: true });
        background.waitUntil(router.respond(call).then((response) => discard(response.body)));
        return true;
      },
  );
}
