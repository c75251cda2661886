// Test data that is the same on every run and on every engine.

/** A seeded generator (mulberry32) with the few draws that the tests need. */
export function random(seed) {
  let state = seed;
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let t = Math.imul(state ^ (state >>> 15), state | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return (t ^ (t >>> 14)) >>> 0;
  };
  const below = (n) => next() % n;
  return {
    below,
    pick: (items) => items[below(items.length)],
    chance: (percent) => below(100) < percent,
    bytes: (length) => Uint8Array.from({ length }, next),
    hex: (length) => Array.from({ length }, () => below(16).toString(16)).join(""),
  };
}

export const utf8 = (text) => new TextEncoder().encode(text);

export const nowSeconds = () => Math.floor(Date.now() / 1000);

export function streamOf(...chunks) {
  return new ReadableStream({
    start(controller) {
      for (const chunk of chunks) controller.enqueue(chunk);
      controller.close();
    },
  });
}

export async function drain(stream) {
  const chunks = [];
  for (const reader = stream.getReader(); ;) {
    const { done, value } = await reader.read();
    if (done) return new Uint8Array(await new Blob(chunks).arrayBuffer());
    chunks.push(value);
  }
}

/** FNV-1a, to compare large values without printing them. */
export function digest(bytes) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < bytes.length; i++) hash = Math.imul(hash ^ bytes[i], 0x01000193);
  return `${bytes.length}:${hash >>> 0}`;
}
