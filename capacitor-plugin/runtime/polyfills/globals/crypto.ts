// What workerd adds to WebCrypto.
import { md5 } from "@noble/hashes/legacy.js";
import { bytesOf, timingSafeEqual } from "../shared/bytes.js";
import { extend } from "../shared/extend.js";
import { withNodeEd25519 } from "../shared/node-ed25519.js";
import { crypto as page } from "./subtle.js";

async function digest(algorithm: AlgorithmIdentifier, data: BufferSource): Promise<ArrayBuffer> {
  const name = typeof algorithm === "string" ? algorithm : algorithm.name;
  if (name.toUpperCase() !== "MD5") return page.subtle.digest(algorithm, data);
  return md5(bytesOf(data)).buffer as ArrayBuffer;
}

/** WebCrypto has no digest in steps, so this keeps its input until the end. */
class DigestStream extends WritableStream {
  readonly digest: Promise<ArrayBuffer>;
  bytesWritten = 0n;

  constructor(algorithm: AlgorithmIdentifier) {
    const chunks: BlobPart[] = [];
    let sink!: Pick<UnderlyingSink, "close" | "abort">;
    const result = new Promise<ArrayBuffer>((resolve, abort) => {
      sink = { abort, close: async () => resolve(digest(algorithm, await new Blob(chunks).arrayBuffer())) };
    });
    result.catch(() => {}); // The writer hears of a failure too.
    const write = (chunk: BufferSource) => {
      const bytes = bytesOf(chunk);
      chunks.push(bytes.slice());
      this.bytesWritten += BigInt(bytes.length);
    };
    super({ ...sink, write });
    this.digest = result;
  }
}

export const crypto = extend(page, {
  DigestStream,
  subtle: extend(page.subtle, { digest, timingSafeEqual, ...withNodeEd25519(page.subtle) }),
});
