// A Worker may write to KV between the chunks of its own stream, so the page's wait for a chunk counts as work.
// Most bodies are not such streams, but asking a browser's Response for its body is slow. So nothing is done until
// the page reads.
import { BODY_READERS } from "../http/abort.js";
import { isByteStream } from "../runtime/send-stream.js";
import type { Background } from "./background.js";

/** Returns a function that makes the reading of a response count in `background`. */
export function drainableIn(background: Background): (response: Response) => Response {
  const native = Response.prototype;
  const prototype = Object.create(native, {
    body: {
      get(this: Response) {
        const value = counted(Reflect.get(native, "body", this), background);
        return Object.defineProperty(this, "body", { value }).body;
      },
    },
  });
  for (const read of BODY_READERS) {
    prototype[read] = function (this: Response) {
      return background.during<unknown>(native[read].call(this));
    };
  }

  return (response) => {
    const { headers } = response;
    // An event stream never ends.
    const isExempt =
      headers.has("content-length") || headers.get("content-type")?.startsWith("text/event-stream");
    return isExempt || Object.getPrototypeOf(response) !== native
      ? response
      : Object.setPrototypeOf(response, prototype);
  };
}

/** A byte stream is left as it is, for its BYOB readers. */
function counted(body: ReadableStream | null, background: Background): ReadableStream | null {
  if (!body || body.locked || isByteStream(body)) return body;
  let reader: ReadableStreamDefaultReader | undefined;
  const source: UnderlyingDefaultSource = {
    async pull(controller) {
      reader ??= body.getReader();
      const { done, value } = await background.during(reader.read());
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: (reason) => (reader ?? body).cancel(reason),
  };
  return new ReadableStream(source, { highWaterMark: 0 });
}
