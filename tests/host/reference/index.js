// One table of cases, each run twice: on the Worker in workerd, which the site serves below /real from the
// page's own origin, and on the same Worker in the host. What the browser does with the first is right.
import { assert } from "chai";
import { json, routed } from "../helpers.js";
import cookies from "./cookies.js";
import markup from "./markup.js";
import media from "./media.js";
import requests from "./requests.js";
import xhr from "./xhr.js";

async function run(observe, base) {
  const log = crypto.randomUUID();
  const box = document.body.appendChild(document.createElement("div"));
  const side = {
    base,
    box,
    /** It is new for each run. */
    log,
    /** An address whose requests the Worker notes. */
    url: (path) => `${base}/${path}${path.includes("?") ? "&" : "?"}log=${log}`,
    seen: () => json(`${base}/seen/${log}`),
    store: (name, body) => fetch(`${base}/file/${name}`, { method: "PUT", body }),
  };
  try {
    const result = JSON.stringify((await observe(side)) ?? []);
    assert.isAbove(result.length, 2, "the case has observed nothing");
    return result.replaceAll(base, "BASE").replaceAll(log, "LOG");
  } finally {
    box.remove();
  }
}

const compared = Object.entries({ ...requests, ...xhr, ...cookies, ...markup, ...media }).map(
  ([name, observe]) => [
    name,
    routed(async ({ deployed }) => {
      const real = await run(observe, "/real/api/team");
      const host = await run(observe, "/api/local");
      // The Worker sees the app as being at its own origin.
      assert(host.replaceAll(deployed, location.origin) === real, `\nreal: ${real}\nhost: ${host}`);
    }),
  ],
);

export default Object.fromEntries(compared);
