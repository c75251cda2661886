import type { Bytes } from "./types.js";

export function concat(chunks: Uint8Array[]): Bytes {
  const all = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  chunks.reduce((at, chunk) => all.set(chunk, at) ?? at + chunk.length, 0);
  return all;
}
