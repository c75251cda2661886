import { Hono } from "hono";
import { ipRestriction } from "hono/ip-restriction";
import { hex, streamOf, thrown, utf8 } from "../table.js";

const pick = (request, ...names) => names.map((name) => request.headers.get(name));
const length = async (request) => [
  ...pick(request, "Content-Length"),
  (await request.arrayBuffer()).byteLength,
];

const gzipped = () =>
  new Response(streamOf("stored zipped").pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
const manual = { encodeBody: "manual", headers: { "Content-Encoding": "gzip" } };

export default {
  "the length of text": length,
  "the length of bytes": length,
  "the length of a Blob": length,
  "the length of search parameters": length,
  "the length of an empty POST": length,
  "the length of a Request's body": length,
  "no length for a GET": length,
  "the browser's own headers": (request) => [
    ...pick(request, "Accept", "User-Agent"),
    request.headers.get("Accept-Language").slice(0, 2).toLowerCase(),
    request.headers.get("Accept-Encoding").includes("gzip"),
  ],
  "the app's headers": (request) => pick(request, "Accept", "Accept-Language", "X-Name"),
  "Hono's IP filter": (request) =>
    new Hono()
      .use(ipRestriction((c) => c.req.header("CF-Connecting-IP"), { allowList: ["127.0.0.1"] }))
      .all("*", (c) => c.text("allowed"))
      .fetch(request),
  "request.cf": (request) => [
    [request, request.clone(), new Request(request), new Request("https://a.example", request)].map(
      ({ cf }) => [cf.httpProtocol, typeof cf.timezone],
    ),
    new Request("https://a.example", { cf: { cacheTtl: 5 } }).cf,
    typeof new Request("https://a.example").cf,
  ],
  "a form": async (request) => [...(await new Request(request.clone()).formData())],
  "an upload": async (request) =>
    Promise.all(
      [...(await request.formData())].map(async ([name, value]) =>
        typeof value === "string"
          ? [name, value]
          : [name, value.name, value.type, hex(await value.arrayBuffer())],
      ),
    ),
  "forms that no browser sends": () => {
    const part = 'Content-Disposition: form-data; name="a"\r\n\r\n1';
    const read = async (body, type = 'multipart/form-data; boundary="b"') => [
      ...(await new Response(body, { headers: { "Content-Type": type } }).formData()),
    ];
    return Promise.all(
      [
        () => read(`preamble\r\n--b\r\n${part}\r\n--b--`),
        () => read(`--b\r\n${part}`),
        () => read("--b\r\nX: y\r\n\r\n1\r\n--b--"),
        () => read("no parts"),
        () => read("a=1", "text/plain"),
      ].map(thrown),
    );
  },
  "a form with a file that the Worker makes": async () => {
    const body = new FormData();
    body.append("photo", new File(["bytes"], "日記.txt", { type: "text/plain" }));
    const messages = [new Request("https://a.example", { method: "POST", body }), new Response(body)];
    const files = await Promise.all(messages.map(async (message) => (await message.formData()).get("photo")));
    return Promise.all(files.map(async (file) => [file.name, file.type, await file.text()]));
  },
  "a body is read once": async () => {
    const post = () => new Request("https://a.example", { method: "POST", body: "[1]" });
    const [request, original, empty] = [post(), post(), new Request("https://a.example")];
    const twin = request.clone();
    return [
      [await request.json(), request.bodyUsed, await thrown(() => request.text()), [...(await twin.bytes())]],
      [
        await new Request(original).text(),
        await thrown(() => original.text()),
        await thrown(() => request.clone()),
      ],
      [empty.body, await empty.text(), await empty.text(), empty.bodyUsed],
      await thrown(() => new Request(post(), { method: "GET" }).method),
      await thrown(() => new Request(post(), { method: "GET", body: null }).body),
      await thrown(() => new Request("https://a.example", { body: "a" }).method),
      await thrown(() => new Response("{").json()),
    ];
  },
  "the fields of a message": async () => {
    const controller = new AbortController();
    const request = new Request(
      new Request("https://A.example/a b#c", { signal: controller.signal, redirect: "manual" }),
    );
    controller.abort();
    const response = new Response("gone", { status: 410 });
    return [
      [request.url, request.redirect, request.signal.aborted, new Request(request.url).signal.aborted],
      [request.keepalive, request.integrity, typeof request.mode, typeof request.credentials, `${request}`],
      [response.ok, response.url, response.redirected, response.type, `${response}`, Response.error().type],
      [{ ...request }, { ...response }, new Response("", { ...response }).status],
      await Promise.all([99, 600].map((status) => thrown(() => new Response("", { status })))),
    ];
  },
  "a method in lower case": () => new Request("https://a.example", { method: "patch" }).method,
  "relative addresses": () =>
    Promise.all([() => new Request("/a"), () => Response.redirect("/a"), () => fetch("/a")].map(thrown)),

  "stored gzip": async () => new Response(await gzipped(), manual),
  "stored gzip, wrapped again": async () => {
    const stored = new Response(await gzipped(), manual);
    return new Response(stored.body, stored);
  },
  "gzip left to the runtime": () => new Response("plain", { headers: manual.headers }),
  "Japanese in a file name": () =>
    new Response("", { headers: { "Content-Disposition": 'attachment; filename="日記 é.txt"' } }),
  "Japanese in a Location": (request) =>
    new URL(request.url).searchParams.get("to") ??
    new Response(null, { status: 302, headers: { Location: "?row=Japanese in a Location&to=日記" } }),
  "a response's length": () =>
    new Response("日記", { headers: { "Content-Type": "application/octet-stream" } }),
  "no type for bytes": () => new Response(utf8("bytes")),
  "a type that the Worker removed": () => {
    const response = new Response("text");
    response.headers.delete("Content-Type");
    return response;
  },
  "bodies from iterables": () => {
    async function* later() {
      yield utf8("a");
      yield utf8("b");
    }
    return Promise.all([later(), [utf8("c"), utf8("d")]].map((body) => new Response(body).text()));
  },
  statusText: () =>
    [{}, { status: 404 }, { status: 299 }, { statusText: "" }, { statusText: "Fine" }].map(
      (init) => new Response("", init).statusText,
    ),
  "a Blob takes the type of the headers": async () =>
    (await new Response("{}", { headers: { "Content-Type": "application/json" } }).blob()).type,

  Headers: async () => {
    const headers = new Headers({ B: " 2\t", Name: "日記", Count: 3 });
    headers.append("b", "3");
    headers.append("Set-Cookie", "z=1");
    headers.append("set-cookie", "a=2");
    const visited = [];
    new Headers(headers).forEach((value, name) => void visited.push(`${name}=${value}`));
    return [
      [[...headers], [...headers.keys()], [...headers.values()], visited, { ...headers }],
      [headers.get("SET-COOKIE"), headers.getAll("Set-Cookie"), headers.getSetCookie(), headers.has("c")],
      [new Response("", { headers }).headers instanceof Headers, Object.prototype.toString.call(headers)],
      await thrown(() => headers.getAll("b")),
      await thrown(() => headers.set("a b", "")),
      await thrown(() => headers.set("a", "1\n2")),
    ];
  },
};
