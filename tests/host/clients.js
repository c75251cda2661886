// Real HTTP clients. axios and rxjs use XMLHttpRequest, and Angular does if it is told to.
import "@angular/compiler";
import { HttpClient, HttpEventType, provideHttpClient, withXhr } from "@angular/common/http";
import { createApplication } from "@angular/platform-browser";
import axios from "axios";
import { assert } from "chai";
import { firstValueFrom, lastValueFrom, toArray } from "rxjs";
import { ajax } from "rxjs/ajax";
import { BYTES, bytesOf, failure, photoForm, routed, until } from "./helpers.js";

async function httpClient(...features) {
  const app = await createApplication({ providers: [provideHttpClient(...features)] });
  return app.injector.get(HttpClient);
}
const [overFetch, overXhr] = [httpClient(), httpClient(withXhr())];

const angular = (client) => async (method, url, body, responseType, timeout) =>
  firstValueFrom((await client).request(method, url, { body, responseType, timeout }));

// Each resolves to the response's body, and rejects on an error status.
const CLIENTS = {
  axios: async (method, url, data, responseType, timeout) =>
    (await axios({ method, url, data, responseType, timeout })).data,
  Angular: angular(overFetch),
  "Angular with XHR": angular(overXhr),
  rxjs: async (method, url, body, responseType = "json", timeout = 0) =>
    (await firstValueFrom(ajax({ method, url, body, responseType, timeout }))).response,
};

const forEachClient = Object.entries(CLIENTS).flatMap(([name, send]) => [
  [
    `${name}: each route changes its own store, by a path or a full address`,
    routed(async ({ probe, deployed }) => {
      for (const origin of ["", deployed]) {
        for (const [area, store] of Object.entries({ local: "device", team: "cloud" })) {
          const { query, changed } = probe();
          const seen = await send("POST", `${origin}/api/${area}/echo${query}`, { a: "é" });
          assert.deepEqual(JSON.parse(await new Blob([new Uint8Array(seen.body)]).text()), { a: "é" });
          assert.include(seen.headers["content-type"], "application/json");
          assert.deepEqual(await changed(), [store]);
        }
      }
    }),
  ],
  [
    `${name}: blobs and forms keep their bytes`,
    routed(async ({ kv }) => {
      await send("PUT", "/api/local/file/a", new Blob([new Uint8Array(BYTES)], { type: "image/jpeg" }));
      assert.deepEqual(await bytesOf(await kv.get("a", "stream")), BYTES);
      const blob = await send("GET", "/api/local/file/a", undefined, "blob");
      assert.deepEqual([blob.type, await bytesOf(blob)], ["image/jpeg", BYTES]);
      assert.deepEqual(
        await bytesOf(await send("GET", "/api/local/file/a", undefined, "arraybuffer")),
        BYTES,
      );
      assert.deepEqual(await send("POST", "/api/local/form", photoForm()), ["é", "a.jpg", BYTES]);
    }),
  ],
  [
    `${name}: a 404 and a timeout are its usual errors`,
    routed(async () => {
      assert.equal((await failure(send("GET", "/api/local/file/none", undefined, "text"))).status, 404);
      const late = await failure(send("GET", "/api/local/hang", undefined, "text", 5));
      assert.match((late.error ?? late).message, /timeout|timed out/i);
    }),
  ],
]);

export default {
  ...Object.fromEntries(forEachClient),

  "axios reports progress, and cancels": routed(async ({ probe }) => {
    const progress = {};
    await axios.post("/api/local/mirror", new Uint8Array(1000), {
      onUploadProgress: ({ loaded }) => Object.assign(progress, { up: loaded }),
      onDownloadProgress: ({ loaded }) => Object.assign(progress, { down: loaded }),
    });
    assert.deepEqual(progress, { up: 1000, down: 1000 });

    const { query, changed } = probe();
    const controller = new AbortController();
    const pending = failure(axios.get(`/api/local/hang${query}`, { signal: controller.signal }));
    await until(async () => (await changed()).includes("device"));
    controller.abort();
    assert.isTrue(axios.isCancel(await pending));
  }),

  "Angular reports progress": routed(async () => {
    const options = { observe: "events", reportProgress: true, responseType: "text" };
    async function eventsOf(client) {
      const events = await lastValueFrom(
        (await client).post("/api/local/mirror", "body", options).pipe(toArray()),
      );
      return events.map(({ type }) => HttpEventType[type]);
    }
    const download = ["ResponseHeader", "DownloadProgress", "Response"];
    assert.deepEqual(await eventsOf(overXhr), ["Sent", "UploadProgress", ...download]);
    assert.deepEqual(await eventsOf(overFetch), ["Sent", ...download]);
  }),

  "axios gets the bearer token on a remote route only": routed(
    async ({ deployed }) => {
      const sent = async (area) => (await axios(`${deployed}/api/${area}/echo`)).data.headers.authorization;
      assert.deepEqual([await sent("team"), await sent("local")], ["Bearer token", undefined]);
    },
    { remote: { getToken: () => "token" } },
  ),
};
