// The local Worker's redirects.
import { assert } from "chai";
import { workersCapacitor } from "kvwasm/capacitor";
import { baseURL, failure, json, using, withWorker } from "./helpers.js";

async function handler(request) {
  const { searchParams } = new URL(request.url);
  const body = await request.text();
  if (!searchParams.has("status")) {
    const { method, headers } = request;
    return Response.json([method, body, headers.get("Content-Type"), headers.get("Authorization")]);
  }
  const headers = searchParams.has("to") ? { Location: searchParams.get("to") } : {};
  return new Response(null, { status: Number(searchParams.get("status")), headers });
}

const via = (status, to = "end") => `/api/start?${new URLSearchParams({ status, to })}`;
const headers = { "Content-Type": "text/x-note", Authorization: "Bearer mine" };

export default {
  "each status keeps or drops the method and body as fetch does": () =>
    withWorker(handler, async () => {
      for (const [status, method, kept] of [
        [301, "POST", false],
        [302, "post", false],
        [302, "PUT", true],
        [303, "PUT", false],
        [307, "POST", true],
        [308, "POST", true],
      ]) {
        const init = { method, headers, body: "body" };
        const expected = kept
          ? [method, "body", "text/x-note", "Bearer mine"]
          : ["GET", "", null, "Bearer mine"];
        for (const args of [
          [via(status), init],
          [new Request(via(status, via(status, `${baseURL}/end`)), init)],
        ]) {
          assert.deepEqual(await json(...args), expected, `${status} after ${method}`);
        }
      }
    }),

  "the response tells where it came from": () =>
    withWorker(handler, async ({ network }) => {
      const response = await fetch(via(302));
      assert.deepEqual([response.url, response.redirected], [`${location.origin}/api/end`, true]);
      assert.isTrue((await fetch(via(302, "/welcome"))).redirected);
      assert.equal(network[0][0], `${location.origin}/welcome`);
    }),

  "manual, error and a missing Location": () =>
    withWorker(handler, async () => {
      assert.equal((await fetch(via(302), { redirect: "manual" })).headers.get("Location"), "end");
      assert.instanceOf(await failure(fetch(via(302), { redirect: "error" })), TypeError);
      assert.equal((await fetch("/api?status=302")).status, 302);
    }),

  "a loop, another scheme and a spent stream are refused": () =>
    withWorker(handler, async ({ network }) => {
      const streamed = () => ({ method: "POST", body: new Blob(["body"]).stream(), duplex: "half" });
      assert.match((await failure(fetch(via(302, "")))).message, /20 already/);
      assert.match((await failure(fetch(via(302, "data:,x")))).message, /not an HTTP address/);
      assert.match((await failure(fetch(via(307), streamed()))).message, /cannot be sent again/);
      assert.equal((await json(via(303), streamed()))[0], "GET");
      assert.isEmpty(network);
    }),

  "another origin does not get the Authorization header": (thirdParty) =>
    using(workersCapacitor({ worker: { fetch: handler }, baseURL }), async () => {
      const seen = await json(via(307, thirdParty), { method: "POST", headers, body: "body" });
      assert.deepEqual(seen["Content-Type"], ["text/x-note"]);
      assert.notProperty(seen, "Authorization");
    }),
};
