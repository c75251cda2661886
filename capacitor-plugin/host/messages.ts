// The Request and Response of Worker code. A browser's own silently drop Cookie, Origin and
// Set-Cookie. A Headers object that belongs to no message keeps everything, so these show one of those.
import { optionsOf } from "./call.js";

export class WorkerRequest extends Request {
  constructor(input: RequestInfo | URL, init?: RequestInit) {
    const options = optionsOf(init);
    const headers = new Headers(options.headers ?? (input instanceof Request ? input.headers : undefined));
    // Browsers want `duplex` with a streamed body, and workerd does not.
    super(input, { ...options, headers, duplex: "half" } as RequestInit);
    show(this, headers);
  }

  override clone(): WorkerRequest {
    return adopt(WorkerRequest, show(super.clone(), new Headers(this.headers)));
  }
}

const NULL_BODY_STATUSES = [204, 205, 304];

export class WorkerResponse extends Response {
  constructor(body?: BodyInit | null, init?: ResponseInit) {
    const { status = 200, statusText } = init ?? {};
    const headers = new Headers(init?.headers);
    // workerd lets an empty string pass for no body.
    super(body === "" && NULL_BODY_STATUSES.includes(status) ? null : body, { status, statusText, headers });
    show(this, headers);
  }

  override clone(): WorkerResponse {
    return adopt(WorkerResponse, show(super.clone(), new Headers(this.headers)));
  }

  static override json(data: unknown, init?: ResponseInit): WorkerResponse {
    const headers = new Headers(init?.headers);
    if (!headers.has("content-type")) headers.set("content-type", "application/json");
    return new WorkerResponse(JSON.stringify(data), {
      status: init?.status,
      statusText: init?.statusText,
      headers,
    });
  }

  static override redirect(url: string | URL, status?: number): WorkerResponse {
    return adopt(WorkerResponse, Response.redirect(url, status));
  }
}

/** Makes a message that the browser built pass the Worker's `instanceof`. */
export function adopt<Message>(type: { prototype: Message }, message: Request | Response): Message {
  return Object.setPrototypeOf(message, type.prototype as object);
}

function show<Message extends Request | Response>(message: Message, headers: Headers): Message {
  // The browser may have derived a type from the body, such as a form's with its boundary.
  const type = message.headers.get("content-type");
  if (type && !headers.has("content-type")) headers.set("content-type", type);
  return Object.defineProperty(message, "headers", { value: headers, configurable: true });
}
