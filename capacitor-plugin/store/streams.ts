// Values that come out of the engine as streams.
import { byteStream, give } from "../../web/binding/get-stream.js";
import { block } from "../../web/wasm/binding-calls.js";
import type { Core } from "../../web/wasm/core.js";
import * as calls from "../../web/wasm/engine-calls.js";
import type { Bytes } from "../../web/wasm/types.js";
import type { Engine } from "./engine.js";

const NOTHING = new Uint8Array();

/** Lets the files go of a stream that was dropped before its end. */
const abandoned = new FinalizationRegistry<() => void>((release) => release());

/** Gives a value of `left` bytes in blocks. It calls `release` once it needs no more parts, perhaps more than once. */
function inBlocks(core: Core, left: number, nextPart: () => Bytes | Promise<Bytes>, release?: () => void) {
  const { blockBytes } = core.at;
  let rest: Bytes = NOTHING;
  let cancelled = false;
  async function pull(controller: ReadableByteStreamController): Promise<void> {
    try {
      if (rest.length === 0) rest = await nextPart();
    } catch (error) {
      release?.();
      throw error;
    }
    if (rest.length === left) release?.();
    const next = rest.subarray(0, blockBytes);
    rest = next.length < rest.length ? rest.subarray(next.length) : NOTHING;
    left -= next.length;
    if (!cancelled) give(controller, next, left === 0);
  }
  // The stream holds this function for as long as it can be read, whatever becomes of its wrapper.
  if (release) abandoned.register(pull, release);
  return byteStream({
    pull,
    cancel() {
      cancelled = true;
      release?.();
    },
  });
}

export const smallStream = (core: Core, value: Bytes) => inBlocks(core, value.length, () => value);

/** Streams the large value that a call has just found. */
export const largeStream = (engine: Engine, core: Core, of: number) =>
  inBlocks(
    core,
    core.count(0),
    () =>
      engine.call(
        (core, id) => calls.pull(core, id, of),
        (core) => block(core).slice(),
      ),
    () => void engine.tell((core) => calls.release(core, of)),
  );
