// Sending with CapacitorHttp turned on. Its own patch of fetch reads a binary response as text, and in
// Capacitor 7 a binary request too. So the host calls the native plugin itself, and asks for base64.

import { labelled } from "./labels.js";
import { multipart } from "./multipart.js";

interface NativeResponse {
  status: number;
  headers: Record<string, string>;
  url: string;
  data: unknown;
  /** Android sets this for a status from 400 up, whose body it always reads as text. */
  error?: boolean;
}

/** What Capacitor's native-bridge.js leaves on the window. */
const page = globalThis as unknown as {
  Capacitor: {
    getServerUrl(): string;
    nativePromise(plugin: string, method: string, options: object): Promise<NativeResponse>;
  };
  CapacitorWebFetch?: unknown;
  CapacitorNativeConfig?: { httpEnabled?: boolean };
  CapacitorHttpAndroidInterface?: { isEnabled(): boolean };
  webkit?: { messageHandlers?: { bridge?: unknown } };
};

let onInIOS: boolean | undefined;

/** Asks the native side in the way that the bridge does. */
export function capacitorHttpIsOn(): boolean {
  if (!page.CapacitorWebFetch) return false;
  const told = page.CapacitorNativeConfig?.httpEnabled; // Newer versions say so up front.
  if (typeof told === "boolean") return told;
  if (!page.webkit?.messageHandlers?.bridge) return page.CapacitorHttpAndroidInterface?.isEnabled() === true;
  onInIOS ??= prompt(JSON.stringify({ type: "CapacitorHttp" })) === "true";
  return onInIOS;
}

/** Capacitor sends these through a proxy in the WebView instead, which does no harm. */
const PROXIED_METHODS = ["GET", "HEAD", "OPTIONS", "TRACE"];

export function goesOverBridge(method: string, url: string): boolean {
  return (
    !PROXIED_METHODS.includes(method.toUpperCase()) &&
    capacitorHttpIsOn() &&
    !url.startsWith(`${page.Capacitor.getServerUrl()}/`)
  );
}

export async function sendOverBridge(url: string, init: RequestInit): Promise<Response> {
  const body = init.body instanceof FormData ? multipart(init.body) : init.body;
  const request = new Request(url, { ...init, body });
  const headers = Object.fromEntries(request.headers);
  if (init.body instanceof FormData) headers["content-type"] = (body as Blob).type;
  const payload = body == null ? {} : await encode(await request.arrayBuffer(), headers);
  if (request.signal.aborted) throw request.signal.reason; // Once it has begun, a native request cannot be stopped.

  const answer = await page.Capacitor.nativePromise("CapacitorHttp", "request", {
    url,
    method: request.method,
    headers,
    ...payload,
    responseType: "blob",
    disableRedirects: request.redirect !== "follow",
  }).catch((cause: Error) => {
    throw new TypeError(`${request.method} ${url} failed: ${cause.message}`, { cause });
  });
  const response = decode(answer);
  if (request.redirect === "error" && response.status < 400 && response.status > 300) {
    throw new TypeError(`${url} redirected, but \`redirect\` is "error".`);
  }
  return labelled(response, answer.url, answer.url !== url);
}

/** Returns the plugin's options for a body, and corrects `headers` to go with them. */
async function encode(bytes: ArrayBuffer, headers: Record<string, string>) {
  headers["content-type"] ||= "application/octet-stream"; // Both platforms drop a body that has no type.
  try {
    // Text stays text where it can, because Android before 8 sends a "file" as nothing.
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    return { data: text, dataType: "text" };
  } catch {
    // Capacitor 7 on Android would send the base64 itself for this type, which it knows only in lower case.
    headers["content-type"] = headers["content-type"].replace("application/json", "Application/JSON");
    return { data: await toBase64(bytes), dataType: "file" };
  }
}

function toBase64(bytes: ArrayBuffer): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1]);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob([bytes]));
  });
}

const NULL_BODY_STATUSES = [204, 205, 304];

function decode({ status, headers, data, error }: NativeResponse): Response {
  const init = { status, headers: new Headers(headers) };
  if (NULL_BODY_STATUSES.includes(status)) return new Response(null, init);
  // Both platforms parse JSON, whatever was asked for.
  const isJSON = init.headers.get("content-type")?.toLowerCase().includes("application/json");
  if (isJSON || typeof data !== "string") return new Response(JSON.stringify(data), init);
  return new Response(error ? data : Uint8Array.from(atob(data), (char) => char.charCodeAt(0)), init);
}
