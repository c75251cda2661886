// A request that may outlive its page needs its body at once. No browser reads a Blob in time for that, yet that
// is how a beacon sends JSON. So the parts of each small Blob are remembered as it is made.
import { concat } from "../../../web/wasm/concat.js";
import { KEEPALIVE_BYTES, plainBody } from "../../http/body.js";
import type { FetchCall } from "../../http/call.js";
import { toBytes } from "../../runtime/send-stream.js";
import { type Undo, undoAll, wrapConstructor } from "../transports/patch.js";

type Part = string | Uint8Array;

const known = new WeakMap<Blob, Part[]>();

export function rememberBlobs(): Undo {
  function remember(blob: Blob, [given = [], ...rest]: unknown[]): void {
    const { endings } = Object(rest[blob instanceof File ? 1 : 0]);
    if (blob.size > KEEPALIVE_BYTES || !Array.isArray(given) || endings === "native") return;
    const parts = given.map(partsOf);
    if (!parts.includes(undefined)) known.set(blob, (parts as Part[][]).flat());
  }
  // Only a page is unloaded.
  return undoAll(
    globalThis.document ? [wrapConstructor("Blob", remember), wrapConstructor("File", remember)] : [],
  );
}

/** Gives the call its body as bytes if that can be done now, and notes whether the page is going. */
export function forKeepalive(call: FetchCall): FetchCall {
  const { headers, body } = plainBody(call);
  const chunks = partsOf(body)?.map((part) =>
    typeof part === "string" ? new TextEncoder().encode(part) : part,
  );
  const unloading = call.unloading || globalThis.event?.type === "pagehide";
  return { ...call, headers, body: chunks ? concat(chunks) : body, unloading };
}

/** The content as it is now, unless it cannot be read at once. */
function partsOf(content: unknown): Part[] | undefined {
  if (typeof content === "string") return [content];
  if (content instanceof Blob) return known.get(content);
  const copy = toBytes(content);
  return copy instanceof Uint8Array ? [copy] : undefined;
}
