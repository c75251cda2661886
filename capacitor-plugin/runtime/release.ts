// The response that the page gets, with what the network and a browser would have done to it on the way.
import { byteLength } from "./body.js";
import { toByteString, toLocation } from "./headers.js";
import { CONTENT_TYPE, fields } from "./message.js";
import { WorkerResponse } from "./response.js";
import { unavailable } from "./unavailable.js";

/** Makes the Worker's response the page's, which leaves Set-Cookie behind. */
export function release(response: Response | WorkerResponse): Response {
  if (!(response instanceof WorkerResponse)) return response;
  const { headers, holder, given, encoded } = response[fields];
  let released = holder;
  if (given === null)
    released = holder.clone(); // One with no body can be returned again.
  else if (encoded) released = decompressed(holder, headers.get("content-encoding")?.toLowerCase());

  const sent = released.headers;
  if (!headers.has(CONTENT_TYPE)) sent.delete(CONTENT_TYPE);
  for (const [name, value] of headers) {
    const redirects = name === "location" && holder.status >= 300 && holder.status < 400;
    sent.set(name, redirects ? toLocation(value) : toByteString(value));
  }
  const length = given === null ? undefined : byteLength(given);
  if (length !== undefined) sent.set("content-length", `${length}`);
  return released;
}

function decompressed(response: Response, encoding = "identity"): Response {
  if (encoding === "identity") return response;
  if (encoding !== "gzip" && encoding !== "deflate") throw unavailable(`Content-Encoding "${encoding}"`);
  return new Response(response.body?.pipeThrough(new DecompressionStream(encoding)), response);
}
