import { missing, unavailable } from "../../unavailable.js";

export const WebSocketPair = missing("WebSocketPair");
export const WebSocketRequestResponsePair = missing("WebSocketRequestResponsePair");

/** Workers often set one up as their module loads, so only using it throws. */
export class HTMLRewriter {
  on(): this {
    return this;
  }

  onDocument(): this {
    return this;
  }

  transform(): never {
    throw unavailable("HTMLRewriter");
  }
}
