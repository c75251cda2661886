// Streams with what workerd's have beyond a browser's: `readAtLeast`, `from`, and `for await`, which WebKit lacks.
// The browser's classes are the page's too, so each stream that reaches the Worker is given a subclass.
import { streamFrom } from "../../body.js";
import { byobReader } from "../shared/byob.js";
import { bytesOf } from "../shared/bytes.js";
import { bind, context } from "../shared/context.js";
import { acceptBaseInstances } from "../shared/extend.js";

const PageStream: new (source?: UnderlyingSource, strategy?: QueuingStrategy) => ReadableStream =
  globalThis.ReadableStream;

/** Has a stream's callbacks run in the AsyncLocalStorage context that made the stream. */
function inContext<Callbacks extends object>(callbacks: Callbacks | undefined): Callbacks | undefined {
  if (!context || !callbacks) return callbacks;
  const bound = Object.create(callbacks);
  for (const name of ["start", "pull", "cancel", "transform", "flush", "write", "close", "abort"]) {
    const callback = Reflect.get(callbacks, name);
    if (typeof callback === "function") bound[name] = bind(callback.bind(callbacks));
  }
  return bound;
}

class WorkerStream extends PageStream {
  constructor(source?: UnderlyingSource, strategy?: QueuingStrategy) {
    super(inContext(source), strategy);
  }

  static from(source: Iterable<unknown> | AsyncIterable<unknown>) {
    return adopt(streamFrom(source));
  }

  // biome-ignore lint/suspicious/noExplicitAny: the browser's has an overload for each kind of reader.
  override getReader(options?: ReadableStreamGetReaderOptions): any {
    return options?.mode === "byob" ? byobReader(this) : super.getReader();
  }

  override pipeThrough<Chunk>(pair: ReadableWritablePair<Chunk>, options?: StreamPipeOptions) {
    return adopt(super.pipeThrough(pair, options));
  }

  override tee(): [ReadableStream, ReadableStream] {
    const [left, right] = super.tee();
    return [adopt(left), adopt(right)];
  }

  override async *values({ preventCancel = false } = {}): AsyncGenerator<unknown, undefined> {
    const reader: ReadableStreamDefaultReader = this.getReader();
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    } finally {
      if (!preventCancel) await reader.cancel();
      reader.releaseLock();
    }
  }

  override [Symbol.asyncIterator]() {
    return this.values();
  }
}

function adopt<Value>(value: Value): Value {
  const isPages = value && Object.getPrototypeOf(value) === PageStream.prototype;
  return isPages ? Object.setPrototypeOf(value, WorkerStream.prototype) : value;
}

class WorkerWritableStream extends globalThis.WritableStream {
  constructor(sink?: UnderlyingSink, strategy?: QueuingStrategy) {
    super(inContext(sink), strategy);
  }
}

class WorkerTransformStream extends globalThis.TransformStream {
  constructor(transformer?: Transformer, ...strategies: [QueuingStrategy?, QueuingStrategy?]) {
    super(inContext(transformer), ...strategies);
  }

  override get readable() {
    return adopt(super.readable);
  }
}

/** The chunks that workerd's own streams take come out as bytes, which the writer is free to reuse. */
const copyOf = (chunk: BufferSource) => bytesOf(chunk).slice();

export class IdentityTransformStream extends WorkerTransformStream {
  constructor(strategy?: QueuingStrategy, check?: { add(bytes: number): void; end(): void }) {
    const transform: TransformerTransformCallback<BufferSource, Uint8Array> = (chunk, controller) => {
      const bytes = copyOf(chunk);
      check?.add(bytes.length);
      if (bytes.length) controller.enqueue(bytes);
    };
    super({ transform, flush: () => check?.end() }, strategy);
  }
}

export class FixedLengthStream extends IdentityTransformStream {
  constructor(length: number | bigint, strategy?: QueuingStrategy) {
    let left = Number(length);
    super(strategy, {
      add(bytes) {
        left -= bytes;
        if (left < 0) throw new TypeError("Attempt to write too many bytes through a FixedLengthStream.");
      },
      end() {
        if (left) throw new TypeError("FixedLengthStream did not see all expected bytes before close().");
      },
    });
  }
}

for (const subclass of [WorkerStream, WorkerWritableStream, WorkerTransformStream])
  acceptBaseInstances(subclass);

export {
  WorkerStream as ReadableStream,
  WorkerTransformStream as TransformStream,
  WorkerWritableStream as WritableStream,
};

for (const { prototype } of [Request, Response]) {
  Object.defineProperty(prototype, "body", {
    configurable: true,
    get() {
      return adopt(Reflect.get(Object.getPrototypeOf(prototype), "body", this));
    },
  });
}

type Method = (...args: unknown[]) => Promise<{ value?: unknown } | null>;
type KV = Record<"get" | "getWithMetadata" | "put" | "delete" | "list", Method>;

for (const [name, kv] of Object.entries(__scope.env) as [string, KV][]) {
  if (!("getWithMetadata" in Object(kv))) continue;
  const adopting: KV = {
    get: async (...args) => adopt(await kv.get(...args)),
    async getWithMetadata(...args) {
      const result = await kv.getWithMetadata(...args);
      adopt(result?.value);
      return result;
    },
    put: (...args) => kv.put(...args),
    delete: (...args) => kv.delete(...args),
    list: (...args) => kv.list(...args),
  };
  Reflect.set(__scope.env, name, Object.setPrototypeOf(adopting, Object.getPrototypeOf(kv)));
}
