// The headers that each kind of client sends, and what an EventSource reports.
import axios from "axios";
import { svg, wav } from "../files.js";
import { next, until } from "../helpers.js";

/** `except` names headers that the host does not copy from this engine. */
const headersOf =
  (act, ...except) =>
  async (side) => {
    await act(side);
    await until(async () => (await side.seen()).length > 0);
    const [{ headers }] = await side.seen();
    return Object.entries(headers).filter(([name]) => !except.includes(name));
  };

const byFetch = (init) => headersOf(({ url }) => fetch(url("echo"), init));

const events = (body) =>
  `text?${new URLSearchParams({ body, headers: '{"Content-Type":"text/event-stream"}' })}`;

export default {
  "headers: fetch": byFetch(),
  "headers: a POST": byFetch({ method: "POST", body: "é", mode: "same-origin" }),
  "headers: a Request": headersOf(({ url }) => fetch(new Request(url("echo"), { method: "PUT", body: "a" }))),
  "headers: keepalive": byFetch({ method: "POST", body: new URLSearchParams({ a: "é" }), keepalive: true }),
  "headers: no referrer": byFetch({ referrerPolicy: "no-referrer", cache: "no-store" }),
  "headers: a given referrer": byFetch({ referrer: "/notes/1?a#b", cache: "no-cache" }),
  "headers: only the origin": byFetch({ referrer: "/notes/1", referrerPolicy: "origin" }),
  "headers: forged ones": byFetch({
    headers: { Referer: "https://other.invalid/", "Sec-Fetch-Site": "none" },
  }),
  "headers: axios": headersOf(({ url }) => axios.post(url("echo"), "a")),
  // WebKit alone adds Cache-Control.
  "headers: a beacon": headersOf(({ url }) => navigator.sendBeacon(url("echo"), "a"), "cache-control"),
  "headers: an EventSource": headersOf(async ({ url }) => {
    const source = new EventSource(url("events"));
    await next(source, "message");
    source.close();
  }),
  "headers: audio": headersOf(async ({ url, store }) => {
    await store("sound", wav());
    await next(new Audio(url("file/sound")), "loadedmetadata");
  }),
  "headers: a poster": headersOf(
    ({ url, box }) => box.insertAdjacentHTML("beforeend", `<video poster="${url("file/none")}"></video>`),
    "accept",
  ),
  async "headers: an image, whose Accept differs by version"({ url, store, seen }) {
    await store("1", svg(1));
    await Object.assign(new Image(), { crossOrigin: "", src: url("file/1") }).decode();
    const [{ headers }] = await seen();
    const accepted = ["image/webp", "image/svg+xml", "image/*", "*/*"].map((type) =>
      headers.accept.includes(type),
    );
    return { ...headers, accept: accepted };
  },

  async "an EventSource keeps its lastEventId, across a reconnection too"({ url, seen }) {
    const source = new EventSource(
      url(events("retry: 1\ndata: a\n\nid: 7\ndata: b\n\nevent: note\ndata: c\n\n")),
    );
    const got = [];
    await new Promise((resolve) => {
      for (const type of ["open", "message", "note", "error"]) {
        source.addEventListener(type, ({ data, lastEventId, origin }) => {
          if (got.push([type, data, lastEventId, origin, source.readyState]) === 7) resolve(source.close());
        });
      }
    });
    return [got, source.url, (await seen()).map(({ headers }) => headers["last-event-id"])];
  },
};
