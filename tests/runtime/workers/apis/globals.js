import { hex, thrown, utf8 } from "../table.js";

globalThis.visits ??= 1;
Object.assign(globalThis, { edition: "first", make: async () => new Map([[true, null]]) });

const root = globalThis;
root.byAlias = 1;
Object.defineProperty(root, "byDefinition", { value: 2 });
((target) => Object.assign(target, { byParameter: 3 }))(root);

const LEGACY = { name: "NODE-ED25519", namedCurve: "NODE-ED25519" };

export default {
  "globals that are set through an alias": async () => [
    [byAlias, byDefinition, byParameter],
    await thrown(() => neverSet),
    await thrown(() => ({ neverSet, list: [0, neverSet, 1] })),
  ],
  "the class of a namespace": (_, { KV }) => [KV.constructor.name, Object.prototype.toString.call(KV)],
  "looking at ctx": (_request, _env, ctx) => [
    typeof ctx.exports,
    typeof { ...ctx }.exports,
    JSON.stringify(ctx.exports),
  ],
  "NODE-ED25519": async () => {
    const { publicKey, privateKey } = await crypto.subtle.generateKey(LEGACY, true, ["sign", "verify"]);
    const signature = await crypto.subtle.sign(LEGACY.name, privateKey, utf8("a"));
    const raw = await crypto.subtle.exportKey("raw", publicKey);
    const imported = await crypto.subtle.importKey("raw", raw, LEGACY, true, ["verify"]);
    const verify = (text) => crypto.subtle.verify(imported.algorithm, imported, signature, utf8(text));
    return [
      privateKey.algorithm,
      imported.algorithm,
      signature.byteLength,
      await verify("a"),
      await verify("b"),
    ];
  },
  timingSafeEqual: async () => [
    crypto.subtle.timingSafeEqual(utf8("ab"), utf8("ab").buffer),
    globalThis.crypto.subtle.timingSafeEqual(utf8("ab"), utf8("ac")),
    await thrown(() => crypto.subtle.timingSafeEqual(utf8("a"), utf8("ab"))),
  ],
  "MD5 beside the rest of WebCrypto": async () => [
    await Promise.all(
      ["MD5", { name: "md5" }, "SHA-1"].map((name) => crypto.subtle.digest(name, utf8("é")).then(hex)),
    ),
    [crypto.randomUUID().length, crypto.getRandomValues(new Uint8Array(3)).length, crypto instanceof Crypto],
    (await crypto.subtle.importKey("raw", utf8("key"), "PBKDF2", false, ["deriveBits"])).type,
  ],
  navigator: () => {
    const { userAgent, language, languages, hardwareConcurrency } = globalThis.navigator;
    return [
      userAgent,
      language,
      languages,
      hardwareConcurrency,
      self.navigator.userAgent,
      typeof navigator.onLine,
    ];
  },
  "what only a page or Node has": () => [
    [typeof window, typeof document, typeof location, typeof localStorage, typeof XMLHttpRequest],
    [typeof Buffer, typeof process, typeof global, typeof setImmediate],
    ["window", "localStorage", "URL", "fetch"].map((name) => [name in globalThis, typeof self[name]]),
  ],
  "the Worker's own globals": () => [
    visits,
    edition,
    self.visits,
    self === globalThis,
    globalThis.self.self === self,
  ],
  "a fetch that the Worker wraps": async () => {
    const original = globalThis.fetch;
    globalThis.fetch = async () => "wrapped";
    const answer = await fetch("https://a.example");
    globalThis.fetch = original;
    return answer;
  },
  "events on the global object": () => {
    const heard = [];
    addEventListener("note", ({ type }) => heard.push(type), { once: true });
    self.dispatchEvent(new Event("note"));
    return heard;
  },
  URLPattern: () =>
    new URLPattern({ pathname: "/notes/:id" }).exec("https://a.example/notes/7").pathname.groups,
  ctx: (_request, _env, ctx) => [typeof ctx.waitUntil, typeof ctx.passThroughOnException, ctx.props],
  "ctx.tracing": async (_request, _env, { tracing }) => {
    const describe = (span, ...args) => [
      [
        span.isTraced,
        span.spanContext(),
        span instanceof tracing.Span,
        tracing.getActiveSpan() === span,
        args,
      ],
      span.setAttribute("a", 1).setAttributes({ b: 2 }).updateName("c").setStatus({ code: "ok" }) === span,
      span.addLink({ context: span.spanContext() }).addLinks([]) === span,
      [span.recordException("failed"), span.end()],
    ];
    const started = tracing.startSpan("started");
    return [
      tracing.enterSpan("entered", describe, 1, 2),
      await tracing.startActiveSpan("later", (span) => scheduler.wait(1).then(() => describe(span))),
      tracing.withActiveSpan(started, describe, started, 3),
      await thrown(() => tracing.enterSpan("failing", () => [].at(0).name)),
    ];
  },
  "import.meta": () => [import.meta.url, import.meta.filename, import.meta.dirname, { ...import.meta }.main],
};
