// A page that is being unloaded has no time left to read a Blob, and no browser reads one synchronously then.
// Yet that is how a beacon sends JSON. So the parts of each small Blob are remembered as it is made.
import { type Undo, undoAll, wrapConstructor } from "../transports/patch.js";

/** The most that a browser sends for a page that has gone. */
export const KEEPALIVE_BYTES = 64 << 10;

type Part = string | Uint8Array;

const known = new WeakMap<Blob, Part[]>();

export function rememberBlobs(): Undo {
  function remember(blob: Blob, [given = [], ...rest]: unknown[]): void {
    const { endings } = Object(rest[blob instanceof File ? 1 : 0]);
    if (blob.size > KEEPALIVE_BYTES || !Array.isArray(given) || endings === "native") return;
    const parts = given.map(partsOf);
    if (!parts.includes(undefined)) known.set(blob, (parts as Part[][]).flat());
  }
  return undoAll([wrapConstructor("Blob", remember), wrapConstructor("File", remember)]);
}

/** The content as it is now, unless it is a Blob that cannot be read at once. */
export function partsOf(content: unknown): Part[] | undefined {
  if (typeof content === "string") return [content];
  if (content instanceof ArrayBuffer) return [new Uint8Array(content).slice()];
  if (ArrayBuffer.isView(content)) {
    return [new Uint8Array(content.buffer, content.byteOffset, content.byteLength).slice()];
  }
  return content instanceof Blob ? known.get(content) : undefined;
}
