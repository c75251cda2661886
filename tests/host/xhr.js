// XMLHttpRequest, where it has no counterpart in reference/.
import axios from "axios";
import { assert } from "chai";
import { next, routed, tap, until, withWorker } from "./helpers.js";

async function get(xhr, url) {
  xhr.open("GET", url);
  xhr.send();
  await next(xhr, "loadend");
  return xhr.responseText;
}

export default {
  "a tracer that patches the prototype is called": routed(async () => {
    const { prototype } = XMLHttpRequest;
    const found = {
      open: prototype.open,
      setRequestHeader: prototype.setRequestHeader,
      send: prototype.send,
    };
    const calls = [];
    for (const [name, method] of Object.entries(found)) {
      prototype[name] = function (...args) {
        calls.push(name);
        if (name === "send") this.setRequestHeader("Traceparent", "1");
        return method.apply(this, args);
      };
    }
    const seen = await axios("/api/local/echo").finally(() => Object.assign(prototype, found));
    assert.includeMembers(calls, Object.keys(found));
    assert.include(seen.data.headers, { traceparent: "1", origin: new URL(seen.data.url).origin });
  }),

  "one object serves the Worker and the network in turn": routed(async ({ thirdParty }) => {
    const xhr = new XMLHttpRequest();
    assert.instanceOf(xhr, XMLHttpRequest);
    for (let round = 0; round < 2; round++) {
      assert.equal(await get(xhr, "/api/local"), "only the Worker says this");
      assert.include(await get(xhr, thirdParty), "User-Agent");
    }
  }),

  "a synchronous one is refused for the Worker only": routed(async ({ probe, deployed, thirdParty }) => {
    const { query, changed } = probe();
    const xhr = new XMLHttpRequest();
    assert.throws(() => xhr.open("PUT", `${deployed}/api/local${query}`, false), /synchronous.*use fetch/);
    assert.isEmpty(await changed());
    xhr.open("GET", thirdParty, false);
    xhr.send();
    assert.include(xhr.responseText, "User-Agent");
  }),

  async "text arrives as the Worker streams it, and an abort reaches the Worker"() {
    const source = tap();
    await withWorker(
      () => new Response(source.stream),
      async () => {
        const xhr = new XMLHttpRequest();
        const ended = get(xhr, "/api");
        source.write("one");
        await until(() => xhr.responseText === "one");
        xhr.abort();
        await Promise.all([ended, source.cancelled]);
      },
    );
  },

  async "a Worker that throws gives an error event, and the error is reported"() {
    const errors = [];
    await withWorker(
      () => Promise.reject("thrown"),
      async () => {
        const xhr = new XMLHttpRequest();
        await Promise.all([next(xhr, "error"), get(xhr, "/api")]);
        assert.deepEqual([xhr.status, errors], [0, ["thrown"]]);
      },
      { onBackgroundError: (error) => errors.push(error) },
    );
  },
};
