// What the device lacks. The Worker still loads, and each row throws an error that holds the row's name.
import { connect } from "cloudflare:sockets";
import { withEnv } from "cloudflare:workers";
import nodeCrypto, { createCipheriv, createHash } from "node:crypto";
import * as fs from "node:fs";
import net, { Socket } from "node:net";
import { EOL } from "node:os";
import { promisify } from "node:util";
import { brotliCompress } from "node:zlib";
import { streamOf, table } from "../table.js";

class Connection extends Socket {}
const zip = promisify(brotliCompress);
const rewriter = new HTMLRewriter().on("a", {});

export default table({
  "cloudflare:sockets.connect": () => connect("a.example:5432"),
  "cloudflare:workers.withEnv": () => withEnv({}, () => {}),
  "node:crypto.createCipheriv": () => createCipheriv("aes-128-gcm"),
  "node:crypto.createSign": () => nodeCrypto.createSign("sha256"),
  "node:fs.promises.readFile": () => fs.promises.readFile("a"),
  "node:net.connect": () => net.connect(5432),
  "node:net.Socket": () => new Connection(),
  "node:os.EOL": () => `a${EOL}`,
  "node:tls.connect": () => require("node:tls").connect(),
  "node:zlib.brotliCompress": () => zip("a"),
  'The digest "whirlpool"': () => createHash("whirlpool"),
  HTMLRewriter: () => rewriter.transform(new Response("")),
  WebSocketPair: () => new WebSocketPair(),
  "request.cf.country": (request) => request.cf.country,
  "ctx.exports.Other.fetch": (request, _env, ctx) => ctx.exports?.Other?.fetch(request),
  "node:http.get": () => process.getBuiltinModule("node:http")?.get("a"),
  "env.EVENTS, which the app did not pass": (_, env) => env.EVENTS?.writeDataPoint({}),
  'Content-Encoding "br"': () =>
    new Response("a", { encodeBody: "manual", headers: { "Content-Encoding": "br" } }),
  'redirect: "manual"': (request) => fetch(new URL("/redirect", request.url), { redirect: "manual" }),
  "BYOB reader has stopped": async () => {
    const stream = streamOf("header and body").pipeThrough(new IdentityTransformStream());
    const reader = stream.getReader({ mode: "byob" });
    await reader.readAtLeast(6, new Uint8Array(6));
    reader.releaseLock();
    return stream.getReader();
  },
  "env.UNPASSED, which the app did not pass": (_, env) => ({ ...env }).UNPASSED ?? env.UNPASSED,
  "Add UNPASSED to the `env`": () => process.env.UNPASSED,
  "env.TOKEN": (_, env) => env.OPTIONAL ?? env.TOKEN,
});
