import { unlessAborted } from "../http/abort.js";
import type { Responder } from "../http/call.js";
import type { GetToken } from "./types.js";

/** Gives each request that has no Authorization the app's bearer token. */
export function withToken(getToken: GetToken | undefined, next: Responder): Responder {
  if (!getToken) return next;
  return async (call) => {
    const headers = new Headers(call.headers);
    if (!headers.has("authorization")) {
      const token = await unlessAborted(call.options.signal, async () => getToken());
      if (token) headers.set("authorization", `Bearer ${token}`);
    }
    return next({ ...call, headers });
  };
}
