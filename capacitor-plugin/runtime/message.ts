// What the Request and Response of Worker code share. A browser's own silently drop Cookie, Origin and
// Set-Cookie, and are slow to make. These are plain JavaScript, and leave only the body to the browser.
import { multipart } from "../http/multipart.js";
import { toBody } from "./body.js";
import { readForm } from "./form-data.js";
import type { WorkerHeaders } from "./headers.js";

export const CONTENT_TYPE = "content-type";

/**
 * The key of a message's fields. As in workerd, spreading a message must copy none of them,
 * and a #private field would become a slow WeakMap in a build for iOS 15.
 */
export const fields = Symbol();

export interface MessageFields {
  headers: WorkerHeaders;
  /** The browser's Response that holds the body. A request with no body has none. */
  holder: Response | undefined;
}

export abstract class Message<Fields extends MessageFields> {
  declare readonly [fields]: Fields;

  constructor(own: Fields) {
    this[fields] = own;
  }

  get headers(): WorkerHeaders {
    return this[fields].headers;
  }

  get body(): ReadableStream | null {
    return this[fields].holder?.body ?? null;
  }

  get bodyUsed(): boolean {
    return this[fields].holder?.bodyUsed ?? false;
  }

  arrayBuffer(): Promise<ArrayBuffer> {
    return holderOf(this).arrayBuffer();
  }

  async bytes(): Promise<Uint8Array> {
    return new Uint8Array(await this.arrayBuffer());
  }

  text(): Promise<string> {
    return holderOf(this).text();
  }

  async json(): Promise<unknown> {
    return JSON.parse(await this.text());
  }

  async blob(): Promise<Blob> {
    return new Blob([await holderOf(this).blob()], { type: this.headers.get(CONTENT_TYPE) ?? "" });
  }

  formData(): Promise<FormData> {
    return readForm(this);
  }
}

function holderOf(message: Message<MessageFields>): Response {
  return message[fields].holder ?? new Response();
}

/** Makes the holder of a body, and gives `headers` the type that the body implies if they have none. */
export function hold(body: BodyInit | null, headers: WorkerHeaders, init?: ResponseInit): Response {
  const holder = new Response(body instanceof FormData ? multipart(body) : toBody(body), init);
  if (body !== null && !headers.has(CONTENT_TYPE)) {
    const type = typeof body === "string" ? "text/plain;charset=UTF-8" : holder.headers.get(CONTENT_TYPE);
    if (type) headers.set(CONTENT_TYPE, type);
  }
  return holder;
}
