// Values that go in as streams.
import type { Session } from "../session.js";
import * as calls from "../wasm/binding-calls.js";
import { encode } from "../wasm/memory.js";
import { run } from "../wasm/runtime.js";
import type { Bytes, Put } from "../wasm/types.js";
import { kindOf, toBytes } from "./coerce.js";

export async function putStream(session: Session, put: Put, stream: ReadableStream): Promise<void> {
  const opening = session.store.sink(put);
  const sink = opening instanceof Promise ? await opening : opening;
  const piece = new Piece(sink.pieceBytes);
  let reader: ReadableStreamDefaultReader | undefined;
  let total = 0;
  const checkSize = (bytes: number) => run(session, (core) => calls.checkValueSize(core, bytes));
  // Not awaited, as a source may never answer.
  const cancel = (reason: unknown) => void reader?.cancel(reason).catch(() => {});
  session.stops.add(cancel);
  try {
    reader = stream.getReader();
    session.checkOpen();
    for (;;) {
      const { done, value } = await reader.read();
      session.checkOpen();
      if (done) break;
      // Each unit of a string is a byte at least, so one that is far too long is never encoded.
      if (typeof value === "string" && value.length > piece.capacity) await checkSize(total + value.length);
      let chunk = bytesOfChunk(value);
      total += chunk.length;
      if (total > piece.capacity) await checkSize(total);
      for (chunk = piece.fill(chunk); chunk.length > 0; chunk = piece.fill(chunk)) {
        await sink.add(piece.take());
        session.checkOpen();
      }
    }
  } catch (error) {
    cancel(error);
    sink.abort?.();
    throw error;
  } finally {
    session.stops.delete(cancel);
  }
  return sink.commit(piece.take());
}

function bytesOfChunk(chunk: unknown): Uint8Array {
  const bytes = typeof chunk === "string" ? encode(chunk) : toBytes(chunk);
  if (bytes) return bytes;
  throw new TypeError(
    `the stream gave ${kindOf(chunk)}; it must give strings, ArrayBuffers or views of them`,
  );
}

const NOTHING = new Uint8Array();

/** Gathers chunks into full pieces, so that small ones take no more room than one large one. */
class Piece {
  private bytes = NOTHING;
  private filled = 0;

  constructor(readonly capacity: number) {}

  /** Returns what did not fit. */
  fill(chunk: Uint8Array): Uint8Array {
    const fits = Math.min(chunk.length, this.capacity - this.filled);
    if (this.filled + fits > this.bytes.length) {
      const larger = new Uint8Array(Math.min(this.capacity, 2 * this.filled + fits));
      larger.set(this.bytes);
      this.bytes = larger;
    }
    this.bytes.set(fits < chunk.length ? chunk.subarray(0, fits) : chunk, this.filled);
    this.filled += fits;
    return fits < chunk.length ? chunk.subarray(fits) : NOTHING;
  }

  take(): Bytes {
    const taken = this.filled < this.bytes.length ? this.bytes.subarray(0, this.filled) : this.bytes;
    this.filled = 0;
    return taken;
  }
}
