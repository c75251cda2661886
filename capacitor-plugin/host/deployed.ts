import { unlessAborted } from "../http/abort.js";
import type { Fetch, FetchCall } from "../http/call.js";
import { capacitorHttpIsOn } from "../http/capacitor-http.js";
import { send } from "../http/send.js";
import { isHTTP, moveTo, parseURL } from "../http/url.js";
import type { RemoteOptions } from "./types.js";

/** The Worker in the cloud. */
export class DeployedWorker {
  readonly origin: string;

  constructor(
    private readonly fetch: Fetch,
    base: URL,
    private readonly remote: RemoteOptions = {},
  ) {
    this.origin = checkOrigin(remote.origin ?? base.origin);
  }

  get amendsRequests(): boolean {
    return !!this.remote.getToken || capacitorHttpIsOn();
  }

  checkSecure(): void {
    const { protocol, hostname } = new URL(this.origin);
    if (protocol === "https:" || LOOPBACK.test(hostname)) return;
    throw new TypeError(`The deployed Worker must be reached over HTTPS or loopback, not at ${this.origin}.`);
  }

  async respond(call: FetchCall): Promise<Response> {
    const headers = new Headers(call.headers);
    if (this.remote.getToken && !headers.has("authorization")) {
      const token = await unlessAborted(call.options.signal, async () => this.remote.getToken?.());
      if (token) headers.set("authorization", `Bearer ${token}`);
    }
    return send(this.fetch, { ...call, headers }, moveTo(this.origin, call.url));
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
