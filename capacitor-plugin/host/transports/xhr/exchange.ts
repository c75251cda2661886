// One XMLHttpRequest to the Worker, from open() to its last event, after https://xhr.spec.whatwg.org.
// @mswjs/interceptors does not serve: it reads a blob as text, and knows neither abort nor timeout.
import { toCall } from "../../../http/call.js";
import { multipart } from "../../../http/multipart.js";
import type { Responder } from "../../router.js";
import { XHRBody } from "./body.js";

const [UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE] = [0, 1, 2, 3, 4];

export class Exchange {
  readyState = OPENED;

  private readonly headers = new Headers();
  private readonly controller = new AbortController();
  private mimeType: string | undefined;
  private sending = false;
  private uploading = false;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private head: Response | undefined;
  private body: XHRBody | undefined;

  constructor(
    /** It holds the listeners and the settings. */
    private readonly xhr: XMLHttpRequest,
    private readonly method: string,
    private readonly url: URL,
    private readonly respond: Responder,
    private readonly onError: (error: unknown) => void,
  ) {}

  get status(): number {
    return this.head?.status ?? 0;
  }

  get statusText(): string {
    return this.head?.statusText ?? "";
  }

  get responseURL(): string {
    return this.head?.url ?? "";
  }

  get response(): unknown {
    const type = this.xhr.responseType;
    if (type === "" || type === "text") return this.responseText;
    return this.readyState === DONE && this.body ? this.body.as(type) : null;
  }

  get responseText(): string {
    this.expectType("text");
    return this.body?.text() ?? "";
  }

  get responseXML(): unknown {
    this.expectType("document");
    return this.readyState === DONE && this.body ? this.body.as("document") : null;
  }

  getResponseHeader(name: string): string | null {
    return this.head?.headers.get(name) ?? null;
  }

  getAllResponseHeaders(): string {
    return [...(this.head?.headers ?? [])].map(([name, value]) => `${name}: ${value}\r\n`).join("");
  }

  setRequestHeader(name: string, value: string): void {
    this.expectUnsent();
    this.headers.append(name, value);
  }

  overrideMimeType(type: string): void {
    this.mimeType = type;
  }

  send(given?: Document | XMLHttpRequestBodyInit | null): void {
    this.expectUnsent();
    const body = /^(GET|HEAD)$/i.test(this.method) ? null : toBlob(given);
    this.sending = true;
    this.uploading = body !== null;
    if (this.xhr.timeout) this.timer = setTimeout(() => this.fail("timeout"), this.xhr.timeout);
    if (body?.type && !this.headers.has("content-type")) this.headers.set("content-type", body.type);

    fire(this.xhr, "loadstart");
    if (this.uploading) fire(this.xhr.upload, "loadstart", 0, body?.size);
    this.exchange(body).catch((error) => {
      if (!this.sending) return;
      this.onError(error); // An error event cannot say what went wrong.
      this.fail("error");
    });
  }

  abort(): void {
    if (this.sending) this.fail("abort");
    if (this.readyState !== DONE) return;
    this.readyState = UNSENT;
    this.head = this.body = undefined;
  }

  /** Ends the request without an event. */
  cancel(): void {
    this.sending = false;
    clearTimeout(this.timer);
    this.controller.abort();
  }

  // A listener may abort or reopen at any event, which is why `sending` is checked after each.
  private async exchange(body: Blob | null): Promise<void> {
    const { xhr, url, method, headers } = this;
    const credentials = xhr.withCredentials ? "include" : "same-origin";
    const { signal } = this.controller;
    const response = await this.respond(toCall(url, url, { method, headers, body, credentials, signal }));
    if (this.sending && body) {
      this.uploading = false;
      for (const type of ["progress", "load", "loadend"]) fire(xhr.upload, type, body.size, body.size);
    }
    if (!this.sending) return;

    const received = new XHRBody(this.mimeType ?? response.headers.get("content-type") ?? "");
    const total = Number(response.headers.get("content-length")) || 0;
    this.head = response;
    this.body = received;
    this.enter(HEADERS_RECEIVED);

    for (const reader = response.body?.getReader(); reader && this.sending;) {
      const { done, value } = await reader.read();
      if (done || !this.sending) break;
      received.append(value);
      this.enter(LOADING);
      if (this.sending) fire(xhr, "progress", received.size, total);
    }
    if (!this.sending) return;

    this.sending = false;
    clearTimeout(this.timer);
    received.end();
    this.enter(DONE);
    for (const type of ["load", "loadend"]) fire(xhr, type, received.size, total);
  }

  private fail(type: "abort" | "error" | "timeout"): void {
    this.cancel();
    this.head = this.body = undefined;
    this.enter(DONE);
    for (const target of this.uploading ? [this.xhr.upload, this.xhr] : [this.xhr]) {
      fire(target, type);
      fire(target, "loadend");
    }
    this.uploading = false;
  }

  private enter(state: number): void {
    this.readyState = state;
    this.xhr.dispatchEvent(new Event("readystatechange"));
  }

  private expectUnsent(): void {
    if (this.readyState === OPENED && !this.sending) return;
    throw new DOMException(
      "This XMLHttpRequest has been sent already: open() it again.",
      "InvalidStateError",
    );
  }

  private expectType(wanted: XMLHttpRequestResponseType): void {
    const type = this.xhr.responseType;
    if (type === "" || type === wanted) return;
    throw new DOMException(`responseType is "${type}", not "${wanted}".`, "InvalidStateError");
  }
}

function fire(target: EventTarget, type: string, loaded = 0, total = 0): void {
  target.dispatchEvent(new ProgressEvent(type, { loaded, total, lengthComputable: total > 0 }));
}

/** A Blob has a size for the progress events, and the type that the browser would send. */
function toBlob(body: Document | XMLHttpRequestBodyInit | null | undefined): Blob | null {
  if (body === undefined || body === null) return null;
  if (body instanceof Blob) return body;
  if (body instanceof FormData) return multipart(body);
  if (body instanceof ArrayBuffer || ArrayBuffer.isView(body)) return new Blob([body]);
  if (body instanceof URLSearchParams) return textBlob(body, "application/x-www-form-urlencoded");
  if (!(body instanceof Document)) return textBlob(body, "text/plain");
  const type = body.contentType === "text/html" ? "text/html" : "application/xml";
  return textBlob(new XMLSerializer().serializeToString(body), type);
}

function textBlob(text: unknown, type: string): Blob {
  return new Blob([String(text)], { type: `${type};charset=utf-8` });
}
