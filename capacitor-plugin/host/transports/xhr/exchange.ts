// One XMLHttpRequest to the Worker, from open() to its last event, after https://xhr.spec.whatwg.org.
// @mswjs/interceptors does not serve: it reads a blob as text, and knows neither abort nor timeout.
import { nextTask } from "../../../../web/wasm/next-task.js";
import { plainBody } from "../../../http/body.js";
import { type FetchCall, toCall } from "../../../http/call.js";
import { byteLength } from "../../../runtime/body.js";
import type { Hook } from "../../hook/hook.js";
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
    private readonly hook: Hook,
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
    const { xhr, url, method } = this;
    const credentials = xhr.withCredentials ? "include" : "same-origin";
    const init = { method, headers: this.headers, credentials, signal: this.controller.signal } as const;
    const call = toCall(url, url, { ...init, body: /^(GET|HEAD)$/i.test(method) ? null : toBody(given) });
    const { headers, body } = plainBody(call);
    // A Blob keeps the bytes as they are now. WebKit sometimes says that a new one is empty, so it is not asked.
    const kept = body === null || typeof body === "string" ? body : new Blob([body as BlobPart]);
    const size = body === null ? undefined : byteLength(body);
    this.sending = true;
    this.uploading = kept !== null;
    if (xhr.timeout) this.timer = setTimeout(() => this.fail("timeout"), xhr.timeout);

    fire(xhr, "loadstart");
    if (this.uploading) fire(xhr.upload, "loadstart", 0, size);
    this.exchange({ ...call, headers, body: kept }, size).catch((error) => {
      if (!this.sending) return;
      this.hook.onError(error); // An error event cannot say what went wrong.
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
  private async exchange(call: FetchCall, size?: number): Promise<void> {
    const { xhr, hook } = this;
    // The local Worker has the body at once. Of a remote one, only the response shows that it has.
    const isLocal = hook.host?.claims.isLocal(call.method, call.url);
    if (this.uploading && isLocal) nextTask().then(() => this.finishUpload(size));
    const response = await hook.respond(call);
    this.finishUpload(size);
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

  private finishUpload(size?: number): void {
    if (!this.sending || !this.uploading) return;
    this.uploading = false;
    for (const type of ["progress", "load", "loadend"]) fire(this.xhr.upload, type, size, size);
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

function toBody(body: Document | XMLHttpRequestBodyInit | null | undefined): BodyInit | null | undefined {
  if (!(globalThis.Document && body instanceof Document)) return body as BodyInit | null | undefined;
  const type = body.contentType === "text/html" ? "text/html" : "application/xml";
  return new Blob([new XMLSerializer().serializeToString(body)], { type: `${type};charset=utf-8` });
}
