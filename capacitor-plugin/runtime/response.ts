// The Response of Worker code.
import { NULL_BODY_STATUSES } from "../http/statuses.js";
import { WorkerHeaders } from "./headers.js";
import { CONTENT_TYPE, fields, hold, Message, type MessageFields } from "./message.js";

interface WorkerResponseInit extends ResponseInit {
  /** "manual" says that the body is already in its Content-Encoding. */
  encodeBody?: "automatic" | "manual";
}

interface ResponseFields extends MessageFields {
  /** It has the status too, and becomes the page's response. */
  holder: Response;
  /** The body as it was given, for its length. */
  given: BodyInit | null;
  encoded: boolean;
  /** The browser's response, if this is what fetch gave. */
  fetched?: Response;
}

export class WorkerResponse extends Message<ResponseFields> {
  constructor(body?: BodyInit | null, init?: WorkerResponseInit | WorkerResponse | null) {
    const { status = 200, statusText } = init ?? {};
    const headers = new WorkerHeaders(init?.headers);
    // workerd lets an empty string pass for no body.
    const given = body === "" && NULL_BODY_STATUSES.includes(status) ? null : (body ?? null);
    super({
      headers,
      holder: hold(given, headers, status === 200 && !statusText ? undefined : { status, statusText }),
      given,
      encoded: init instanceof WorkerResponse ? init[fields].encoded : init?.encodeBody === "manual",
    });
  }

  static json(data: unknown, init?: WorkerResponseInit): WorkerResponse {
    const headers = new WorkerHeaders(init?.headers);
    if (!headers.has(CONTENT_TYPE)) headers.set(CONTENT_TYPE, "application/json");
    return new WorkerResponse(`${JSON.stringify(data)}`, {
      status: init?.status,
      statusText: init?.statusText,
      headers,
    });
  }

  static redirect(url: string | URL, status?: number): WorkerResponse {
    return new WorkerResponse(null, Response.redirect(new URL(url), status));
  }

  static error(): WorkerResponse {
    const response = new WorkerResponse();
    response[fields].holder = Response.error();
    return response;
  }

  get status(): number {
    return this[fields].holder.status;
  }

  get statusText(): string {
    return this[fields].holder.statusText;
  }

  get ok(): boolean {
    return this[fields].holder.ok;
  }

  get type(): ResponseType {
    return this[fields].holder.type;
  }

  get url(): string {
    return this[fields].fetched?.url ?? "";
  }

  get redirected(): boolean {
    return this[fields].fetched?.redirected ?? false;
  }

  get [Symbol.toStringTag](): string {
    return "Response";
  }

  clone(): WorkerResponse {
    const own = this[fields];
    const twin = Object.create(WorkerResponse.prototype);
    // As in workerd, a clone forgets `encodeBody`.
    twin[fields] = {
      ...own,
      headers: new WorkerHeaders(own.headers),
      holder: own.holder.clone(),
      encoded: false,
    };
    return twin;
  }
}
