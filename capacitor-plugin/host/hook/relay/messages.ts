// What the hook of a Web Worker or a frame says to that of its page, and back.
import type { PlainBody } from "../../../http/body.js";
import type { FetchCall } from "../../../http/call.js";
import type { Rules } from "../../claims.js";

/** A Worker, a Web Worker's global scope, or a MessagePort. */
export interface Endpoint extends EventTarget {
  postMessage(message: unknown, transfer: Transferable[]): void;
}

export interface RelayedCall {
  url: string;
  method: string;
  headers: [string, string][];
  body: Exclude<PlainBody, ReadableStream>;
  options: RequestInit;
  purpose: FetchCall["purpose"];
  unloading: boolean | undefined;
}

/** These share the app's own channel, so that a message which follows the start of a host also finds it. */
export type Message =
  | { type: "hello" }
  | { type: "rules"; rules: Rules | undefined; launching: boolean }
  /** It comes with a port for the rest of the exchange. */
  | { type: "request"; call: RelayedCall };

export interface Head extends ResponseInit {
  url: string;
  redirected: boolean;
  hasBody: boolean;
}

/** On a request's port, the page sends the head, and then one chunk for each "pull". The last is undefined. */
export type Reply = { value: Head | Uint8Array | undefined } | { error: unknown };
export type Demand = "pull" | "cancel" | "abort";

const KEY = "kvwasm.relay";

export function post(endpoint: Endpoint, message: Message, transfer: Transferable[] = []): void {
  endpoint.postMessage({ [KEY]: message }, transfer);
}

/** It has to be the endpoint's first listener, so that the app's own never see these messages. */
export function listen(
  endpoint: Endpoint,
  listener: (message: Message, ports: readonly MessagePort[]) => void,
): void {
  endpoint.addEventListener("message", (event) => {
    const { data, ports } = event as MessageEvent;
    if (!data?.[KEY]) return;
    event.stopImmediatePropagation();
    listener(data[KEY], ports);
  });
}
