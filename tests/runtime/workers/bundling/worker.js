// What the Wrangler file says about bundling.
import manifest from "__STATIC_CONTENT_MANIFEST";
import { connect } from "cloudflare:sockets";
import * as workers from "cloudflare:workers";
import { exports, RpcStub, tracing, withEnv } from "cloudflare:workers";
import { NonRetryableError } from "cloudflare:workflows";
import { greet, isCommonJS } from "greeter";
import { table } from "../table.js";
import add from "./files/add.wasm";
import source compiled from "./files/add.wasm";
import bytes from "./files/bytes.bin";
import notes from "./files/notes.md";
import plain from "./files/plain.txt";
import style from "./files/style.css";
import data from "./files/table.dat";

// biome-ignore lint/correctness/noUnusedVariables: the JSX below calls it.
const h = (tag, props, ...children) => [tag, props, children];
// biome-ignore lint/correctness/noUnusedVariables: the JSX below names it.
const Fragment = "fragment";

const files = JSON.parse(manifest);

class Fatal extends NonRetryableError {}

export default table({
  "Text rules": () => [style, notes, plain],
  "Data rules": () =>
    [bytes, data].map((buffer) => [buffer instanceof ArrayBuffer, ...new Uint8Array(buffer)]),
  "a wasm import": async () => [
    new WebAssembly.Instance(add).exports.add(2, 3),
    add instanceof WebAssembly.Module,
  ],
  "a wasm import of its source": async () => [
    new WebAssembly.Instance(compiled).exports.add(2, 3),
    [compiled, await import.source("./files/add.wasm"), (await import("./files/add.wasm")).default].map(
      (found) => found === add,
    ),
    'import source quoted from "./files/add.wasm"',
  ],
  "a library that looks for CommonJS, beside wasm": () => isCommonJS,
  "flags that turn a date's defaults off": () => [typeof Temporal, process.version],
  "tracing as an import": () => tracing.enterSpan("a", (span) => span.isTraced),
  jsx_factory: () => (
    <>
      <p lang="en">Hello</p>
      {1}
    </>
  ),
  "define, alias and names": () => [
    EDITION,
    greet("Zoë"),
    Fatal.name,
    process.env.NODE_ENV,
    global.Response === Response,
  ],
  "a KV route beside Workers Sites": async (_, { KV }) => [typeof files, await KV.get("absent")],
  "a required secret that the app passes": (_, env) => [env.TOKEN, workers.env.TOKEN],
  "imports that only remote routes use": () => [connect, exports, RpcStub, withEnv].map(Boolean),
});
