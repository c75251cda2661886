// Requests to the deployed Worker.
import { assert } from "chai";
import { baseURL, failure, json, withBuild } from "./helpers.js";

/** A host whose baseURL is not where the Worker is deployed, and which has a token. */
const withToken = (setting, test, getToken = async () => "token") =>
  withBuild(setting, "routes", test, { baseURL, remote: { origin: setting.deployed, getToken } });

export default {
  "path, query, method, headers and body arrive intact": (setting) =>
    withToken(setting, async () => {
      const path = "/api/team%20a/echo?a=%2F&a=+";
      const bytes = [0, 255, 13, 10, 200];
      const init = { method: "PATCH", headers: { "X-Note": "1" }, body: new Uint8Array(bytes) };
      for (const args of [
        [path, init],
        [new Request(`https://worker.invalid${path}`, init)],
        [path, { ...init, body: new Blob([init.body]).stream(), duplex: "half" }],
      ]) {
        const seen = await json(...args);
        assert.deepInclude(seen, { url: setting.deployed + path, method: "PATCH", body: bytes });
        assert.include(seen.headers, { "x-note": "1", authorization: "Bearer token" });
      }
    }),

  "the token goes to the deployed Worker and nowhere else": (setting) =>
    withToken(setting, async () => {
      const { thirdParty } = setting;
      assert.notProperty((await json("/api/local/echo")).headers, "authorization");
      assert.propertyVal(
        (await json("/api/local/redirect?to=/api/team/echo")).headers,
        "authorization",
        "Bearer token",
      );
      for (const url of [
        thirdParty,
        `/api/local/redirect?to=${thirdParty}`,
        `/api/team/redirect?to=${thirdParty}`,
      ]) {
        const seen = await json(url);
        assert.property(seen, "User-Agent");
        assert.notProperty(seen, "Authorization", url);
      }
    }),

  async "a request keeps its own Authorization, and no token means no header"(setting) {
    const sent = async (headers) => (await json("/api/team/echo", { headers })).headers.authorization;
    await withToken(setting, async () => assert.equal(await sent({ Authorization: "Basic a" }), "Basic a"));
    await withToken(
      setting,
      async () => assert.isUndefined(await sent()),
      () => null,
    );
  },

  "an abort does not wait for the token": (setting) =>
    withToken(
      setting,
      async () =>
        assert.equal(
          (await failure(fetch("/api/team", { signal: AbortSignal.timeout(1) }))).name,
          "TimeoutError",
        ),
      () => new Promise(() => {}),
    ),

  async "the deployed Worker is reached over HTTPS or loopback only"(setting) {
    const start = (options) => withBuild(setting, "network", () => {}, options);
    for (const origin of ["https://worker.invalid/", "http://localhost:8787", "http://[::1]:8787"]) {
      await start({ remote: { origin } });
    }
    for (const [options, message] of [
      [{ baseURL: "http://worker.invalid/api" }, /HTTPS or loopback, not at http:\/\/worker.invalid/],
      [{ remote: { origin: "http://127.0.0.1.worker.invalid" } }, /HTTPS or loopback/],
      [{ remote: { origin: "https://worker.invalid/api" } }, /no path/],
    ]) {
      assert.match((await failure(start(options))).message, message);
    }
  },
};
