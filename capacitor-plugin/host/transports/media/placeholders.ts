// What an element loads until the Worker has answered. Each loads without an error and shows nothing.
import { blobOf } from "./alias.js";

const CONTENT: Record<string, () => Blob> = {
  image: transparentPixel,
  track: () => new Blob(["WEBVTT\n"], { type: "text/vtt" }),
  audio: silence,
  video: silence,
};

const blobs = new Map<string, Blob>();
const urls = new Map<string, string>();

function placeholderBlob(destination: string): Blob {
  if (!blobs.has(destination)) blobs.set(destination, CONTENT[destination]());
  return blobs.get(destination) as Blob;
}

/** One URL serves all elements, and lasts as long as the page. */
export function sharedPlaceholder(destination: string): string {
  if (!urls.has(destination)) urls.set(destination, ownPlaceholder(destination));
  return urls.get(destination) as string;
}

/** Whether a player's URL is an alias of its placeholder. */
export function isSilence(url: string | null): boolean {
  if (url === null) return false;
  const blob = blobOf(url.trimStart());
  return blob === urls.get("audio") || blob === urls.get("video");
}

/** The caller revokes it. */
export function ownPlaceholder(destination: string): string {
  return URL.createObjectURL(placeholderBlob(destination));
}

/** A tenth of a second, as a WAV file of one channel at 8,000 bytes a second. */
function silence(): Blob {
  const samples = new Uint8Array(800).fill(0x80);
  const format = Uint32Array.of(16, 0x1_0001, 8000, 8000, 0x8_0001);
  const parts = ["RIFF", Uint32Array.of(36 + samples.length), "WAVEfmt ", format];
  return new Blob([...parts, "data", Uint32Array.of(samples.length), samples], { type: "audio/wav" });
}

/** A GIF. An SVG would cost a document for each element. */
function transparentPixel(): Blob {
  const screen = [1, 0, 1, 0, 0x80, 0, 0];
  const palette = [0, 0, 0, 0, 0, 0];
  const firstColourIsClear = [0x21, 0xf9, 4, 1, 0, 0, 0, 0];
  const picture = [0x2c, 0, 0, 0, 0, 1, 0, 1, 0, 0, 2, 2, 0x44, 1, 0];
  const body = Uint8Array.from([screen, palette, firstColourIsClear, picture].flat());
  return new Blob(["GIF89a", body, ";"], { type: "image/gif" });
}
