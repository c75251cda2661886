// Sending with CapacitorHttp turned on. Its patch of fetch sends a write through its native plugin, and a read
// through a proxy in the WebView. Each changes some answers, so this picks the way that does not.
import { unlessAborted } from "./abort.js";
import { type Fetch, isWrite } from "./call.js";
import { bridge, capacitorHttpIsOn, onIOS } from "./capacitor.js";
import { labelled } from "./labels.js";
import { sendByPlugin } from "./native-request.js";

export function goesNative(url: string): boolean {
  return capacitorHttpIsOn() && !url.startsWith(`${bridge.Capacitor?.getServerUrl()}/`);
}

export async function sendNatively(
  fetch: Fetch,
  url: string,
  init: RequestInit & { method: string },
): Promise<Response> {
  const byPlugin = () => unlessAborted(init.signal, () => sendByPlugin(url, init));
  // The proxy follows every redirect.
  if (isWrite(init.method) || (init.redirect ?? "follow") !== "follow") return byPlugin();

  const headers = new Headers(init.headers);
  if (onIOS() && headers.get("accept")?.includes("text/event-stream")) return openEventStream(url, init);
  try {
    return labelled(await fetch(url, init), url, false); // It has the proxy's address.
  } catch (error) {
    // Android's proxy fails on a 304. It goes first all the same, as it leaves the JSON of a 200 alone.
    if (!onIOS() && (headers.has("if-none-match") || headers.has("if-modified-since"))) return byPlugin();
    throw error;
  }
}

/** On iOS both native ways wait for the end of the body, so only the WebView can do it. */
async function openEventStream(url: string, init: RequestInit): Promise<Response> {
  try {
    return await (bridge.CapacitorWebFetch as Fetch).call(globalThis, url, init);
  } catch (cause) {
    if (init.signal?.aborted) throw cause;
    throw new TypeError(
      `The event stream at ${url} could not be opened. CapacitorHttp cannot stream on iOS, so the ` +
        `WebView asks for it, and the server must allow ${location.origin} with CORS.`,
      { cause },
    );
  }
}
