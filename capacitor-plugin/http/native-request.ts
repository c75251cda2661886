// One request through CapacitorHttp's native plugin. Capacitor's own patch of fetch reads a binary response
// as text, and in Capacitor 7 a binary request too. So this calls the plugin itself, and asks for base64.
import { fromBase64 } from "./base64.js";
import { bridge, onIOS } from "./capacitor.js";
import { labelled } from "./labels.js";
import { multipart } from "./multipart.js";
import { NULL_BODY_STATUSES, REDIRECT_STATUSES } from "./statuses.js";

interface NativeResponse {
  status: number;
  headers: Record<string, string>;
  url: string;
  data: unknown;
  /** Android sets this for a status from 400 up, whose body it always reads as text. */
  error?: boolean;
}

/** Marks the options of these calls, to tell them from the app's own. */
export const OURS = Symbol.for("kvwasm.native");

export async function sendByPlugin(url: string, init: RequestInit): Promise<Response> {
  const body = init.body instanceof FormData ? multipart(init.body) : init.body;
  const request = new Request(url, { ...init, body });
  const headers = Object.fromEntries(request.headers);
  if (init.body instanceof FormData) headers["content-type"] = (body as Blob).type;
  const payload = body == null ? {} : await encode(await request.arrayBuffer(), headers);
  if (request.signal.aborted) throw request.signal.reason; // Once it has begun, a native request cannot be stopped.

  const answer = (await bridge.Capacitor?.nativePromise("CapacitorHttp", "request", {
    url,
    method: request.method,
    headers,
    ...payload,
    responseType: "blob",
    disableRedirects: request.redirect !== "follow",
    [OURS]: true,
  }).catch((cause: Error) => {
    throw new TypeError(`${request.method} ${url} failed in CapacitorHttp: ${cause.message}`, { cause });
  })) as NativeResponse;
  const response = decode(answer, request.method);
  if (request.redirect === "error" && REDIRECT_STATUSES.includes(response.status)) {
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

function decode(answer: NativeResponse, method: string): Response {
  const { status, headers, data, error } = answer;
  const init = { status, headers: new Headers(headers) };
  if (method === "HEAD" || NULL_BODY_STATUSES.includes(status)) return new Response(null, init);
  // Both platforms parse JSON, whatever was asked for.
  const isJSON = init.headers.get("content-type")?.toLowerCase().includes("application/json");
  if (!isJSON && typeof data === "string") {
    return new Response(error ? data : fromBase64(data), init);
  }
  const isCompressed = (init.headers.get("content-encoding") ?? "identity") !== "identity";
  const length = isCompressed ? null : init.headers.get("content-length");
  const text = typeof data === "string" ? textOfString(data, length) : textOfValue(data);
  if (text === undefined) {
    throw new TypeError(
      `The server answered ${method} ${answer.url} with ${status}, but CapacitorHttp has changed its JSON. ` +
        "It rounds integers above 2^53, and loses what it cannot parse. " +
        "Send such numbers as strings, or give the response another Content-Type.",
    );
  }
  init.headers.delete("content-length");
  return new Response(text, init);
}

/** Gives nothing if a number may have been rounded. */
function textOfValue(data: unknown): string | undefined {
  let exact = true;
  const text = JSON.stringify(data ?? null, (_, value) => {
    if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) exact = false;
    return value;
  });
  return exact ? text : undefined;
}

/**
 * Android takes the quotes off a JSON string and leaves its escapes, and gives what is not JSON as it is.
 * For that, iOS gives the parser's complaint. The body's length, if it is known, tells which this is.
 */
function textOfString(data: string, length: string | null): string | undefined {
  const candidates = onIOS() ? [JSON.stringify(data), ""] : [data && `"${data}"`, data, '""'];
  return candidates.find(
    (text) => length === null || new TextEncoder().encode(text).length === Number(length),
  );
}
