// The end in a Web Worker or a frame. To the hook there, the page's host looks like a host of its own.
import { abortableResponse, unlessAborted } from "../../../http/abort.js";
import { collect, plainBody } from "../../../http/body.js";
import { type FetchCall, REQUEST_FIELDS, referrerOf } from "../../../http/call.js";
import { labelled } from "../../../http/labels.js";
import { Claims } from "../../claims.js";
import type { Hook, Host } from "../hook.js";
import { parentHook } from "../shared.js";
import {
  type Demand,
  type Endpoint,
  type Head,
  listen,
  post,
  type RelayedCall,
  type Reply,
} from "./messages.js";

/** Connects the hook to the page that this code belongs to. Returns whether there is one. */
export function followParent(hook: Hook): boolean {
  /** A shared worker has several pages. */
  const hosts = new Map<Endpoint, Host>();

  function follow(endpoint: Endpoint, page?: Hook): void {
    const respond = (call: FetchCall) =>
      page && call.unloading ? handOver(page, call) : relay(endpoint, call);
    listen(endpoint, (message) => {
      if (message.type !== "rules") return;
      const { rules, launching } = message;
      if (!rules) hosts.delete(endpoint);
      else if (rules.id !== hosts.get(endpoint)?.claims.rules.id) {
        hosts.set(endpoint, { claims: new Claims(rules), respond, onError: console.error });
      }
      if (launching) hook.launch.releaseReads();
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
    page.relay.serve(port2);
    follow(port1, page);
    for (const port of [port1, port2]) port.start();
  }
  return true;
}

/** A frame that is being unloaded takes its unsent messages with it. */
function handOver(page: Hook, call: FetchCall): Promise<Response> {
  const { body } = call;
  if (body instanceof ReadableStream) return collect(body).then((body) => handOver(page, { ...call, body }));
  if (!(body instanceof Blob)) return page.relay.respond(toRelayed(call));
  throw new TypeError("While a frame is unloaded, a Blob must be at most 64 KiB, and come from `new Blob`.");
}

/** The body must not be a stream. Libraries put functions of their own among the options, which cannot be cloned. */
function toRelayed(call: FetchCall): RelayedCall {
  const { url, method, purpose, unloading } = call;
  const { headers, body } = plainBody(call);
  const isRelayed = (name: string) => name !== "signal" && REQUEST_FIELDS.some((field) => field === name);
  const options: RequestInit = Object.fromEntries(
    Object.entries(call.options).filter(([name]) => isRelayed(name)),
  );
  options.referrer = referrerOf(call.options);
  return {
    url: url.href,
    method,
    headers: [...headers],
    body: body as RelayedCall["body"],
    options,
    purpose,
    unloading,
  };
}

async function relay(endpoint: Endpoint, call: FetchCall): Promise<Response> {
  const { signal } = call.options;
  const body = call.body instanceof ReadableStream ? await collect(call.body, signal) : call.body;
  const relayed = toRelayed({ ...call, body });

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
