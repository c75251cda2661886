// One attempt to give a stored request to the Worker.
import type { FetchCall, Responder } from "../../http/call.js";
import type { Background } from "../background.js";

export interface Stored {
  remove(): Promise<void>;
  /** Leaves it for a later attempt. */
  keep(): void;
}

/** The request is removed once the Worker has run, and has finished what it handed to `waitUntil`. */
export async function deliverOnce(
  call: FetchCall,
  deliver: Responder,
  stored: Stored,
  background: Background,
): Promise<Response> {
  const work = background.follow();
  let isSpent = false;
  function onRun() {
    isSpent = true;
    return work.waitUntil;
  }
  try {
    const response = await deliver({ ...call, onRun });
    isSpent = true;
    return response;
  } finally {
    const finish = () => (isSpent || call.options.signal?.aborted ? stored.remove() : stored.keep());
    background.during(work.done().then(finish).catch(background.onError));
  }
}
