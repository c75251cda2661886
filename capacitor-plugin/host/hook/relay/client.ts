// The end in a Web Worker or a frame. To the hook there, the page's host looks like a host of its own.
import { abortableResponse, unlessAborted } from "../../../http/abort.js";
import { collect, plainBody } from "../../../http/body.js";
import { type FetchCall, referrerOf } from "../../../http/call.js";
import { labelled } from "../../../http/labels.js";
import { Claims } from "../../claims.js";
import type { Hook, Host } from "../hook.js";
import { parentHook } from "../shared.js";
import { type Demand, type Endpoint, type Head, listen, post, type Reply } from "./messages.js";

/** Connects the hook to the page that this code belongs to. Returns whether there is one. */
export function followParent(hook: Hook): boolean {
  /** A shared worker has several pages. */
  const hosts = new Map<Endpoint, Host>();

  function follow(endpoint: Endpoint): void {
    const respond = (call: FetchCall) => relay(endpoint, call);
    listen(endpoint, (message) => {
      if (message.type !== "rules") return;
      const { rules, launching } = message;
      if (rules) hosts.set(endpoint, { claims: new Claims(rules), respond, onError: console.error });
      else hosts.delete(endpoint);
      if (launching) hook.launch.endLoading();
      else hook.launch.end();
      hook.inherit([...hosts.values()].pop());
    });
    post(endpoint, { type: "hello" });
  }

  if ("DedicatedWorkerGlobalScope" in globalThis) {
    follow(globalThis as unknown as Endpoint);
  } else if ("SharedWorkerGlobalScope" in globalThis) {
    addEventListener("connect", (event) => follow((event as MessageEvent).ports[0]));
  } else {
    const page = parentHook();
    if (!page) return false;
    const { port1, port2 } = new MessageChannel();
    page.serve(port2);
    follow(port1);
    for (const port of [port1, port2]) port.start();
  }
  return true;
}

async function relay(endpoint: Endpoint, call: FetchCall): Promise<Response> {
  const { signal, ...options } = call.options;
  const { headers, body: given } = plainBody(call);
  const body = given instanceof ReadableStream ? await collect(given, signal) : given;
  options.referrer = referrerOf(call.options);

  const { port1: port, port2 } = new MessageChannel();
  const demand = (demand: Demand) => port.postMessage(demand);
  const next = () =>
    new Promise((resolve, reject) => {
      port.onmessage = ({ data }: MessageEvent<Reply>) => {
        if ("value" in data) return resolve(data.value);
        finish();
        reject(data.error);
      };
    });
  const abort = () => {
    demand("abort");
    finish();
  };
  function finish(): void {
    signal?.removeEventListener("abort", abort);
    port.close();
  }

  const head = (await unlessAborted(signal, () => {
    signal?.addEventListener("abort", abort);
    const { url, method, purpose } = call;
    const relayed = { url: url.href, method, headers: [...headers], body, options, purpose };
    post(endpoint, { type: "request", call: relayed }, [port2]);
    return next();
  })) as Head;
  if (!head.hasBody) finish();

  const source: UnderlyingDefaultSource = {
    async pull(controller) {
      demand("pull");
      const chunk = await next();
      if (chunk) return controller.enqueue(chunk);
      finish();
      controller.close();
    },
    cancel() {
      demand("cancel");
      finish();
    },
  };
  const response = new Response(head.hasBody ? new ReadableStream(source, { highWaterMark: 0 }) : null, head);
  return labelled(signal ? abortableResponse(signal, response) : response, head.url, head.redirected);
}
