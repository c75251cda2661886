import type { Fetch, Responder } from "../http/call.js";
import { capacitorHttpIsOn } from "../http/capacitor.js";
import { send } from "../http/send.js";
import { isHTTP, moveTo, parseURL } from "../http/url.js";
import { withToken } from "./token.js";
import type { GetToken } from "./types.js";

/** The Worker in the cloud. */
export class DeployedWorker {
  readonly origin: string;
  readonly respond: Responder;

  constructor(
    fetch: Fetch,
    base: URL,
    origin: string | URL | undefined,
    private readonly getToken: GetToken | undefined,
  ) {
    this.origin = checkOrigin(origin ?? base.origin);
    this.respond = withToken(getToken, (call) => send(fetch, call, moveTo(this.origin, call.url)));
  }

  get amendsRequests(): boolean {
    return !!this.getToken || capacitorHttpIsOn();
  }

  checkSecure(): void {
    const { protocol, hostname } = new URL(this.origin);
    if (protocol === "https:" || LOOPBACK.test(hostname)) return;
    throw new TypeError(`The deployed Worker must be reached over HTTPS or loopback, not at ${this.origin}.`);
  }
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

function checkOrigin(origin: string | URL): string {
  const url = parseURL(origin);
  if (url && isHTTP(url) && url.href === `${url.origin}/`) return url.origin;
  throw new TypeError(
    `remote.origin must be an origin with no path, such as "https://example.com", not "${origin}".`,
  );
}
