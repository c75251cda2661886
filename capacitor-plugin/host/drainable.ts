// A Worker may write to KV between the chunks of its own stream, so the page's reading of one counts as work.
// Most bodies are not such streams, but asking a browser's Response for its body is slow. So nothing is done until
// the page reads.
import { BODY_READERS } from "../http/abort.js";
import { isByteStream } from "../runtime/send-stream.js";
import type { Background } from "./background.js";

/** Returns a function that makes the reading of a response count in `background`. */
export function drainableIn(background: Background): (response: Response) => Response {
  const native = Response.prototype;
  // By the browser's own stream, which clone() replaces.
  const wrappers = new WeakMap<ReadableStream, ReadableStream>();
  const body = {
    configurable: true,
    get(this: Response) {
      const body: ReadableStream | null = Reflect.get(native, "body", this);
      if (body && !wrappers.has(body)) wrappers.set(body, counted(body, background));
      return body && wrappers.get(body);
    },
  };
  const readers = BODY_READERS.map((name) => {
    function read(this: Response) {
      return background.whileReading<unknown>(native[name].call(this));
    }
    return [name, read] as const;
  });

  return (response) => {
    const { headers } = response;
    // An event stream never ends.
    if (headers.has("content-length") || headers.get("content-type")?.startsWith("text/event-stream"))
      return response;
    for (const [name, read] of readers) Reflect.set(response, name, read);
    return Object.defineProperty(response, "body", body);
  };
}

/** A byte stream is left as it is, for its BYOB readers. */
function counted(body: ReadableStream, background: Background): ReadableStream {
  if (body.locked || isByteStream(body)) return body;
  let reader: ReadableStreamDefaultReader | undefined;
  const source: UnderlyingDefaultSource = {
    async pull(controller) {
      if (!reader) {
        reader = body.getReader();
        background.whileReading(reader.closed);
      }
      const { done, value } = await reader.read();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: (reason) => (reader ?? body).cancel(reason),
  };
  return new ReadableStream(source, { highWaterMark: 0 });
}
