// What an element loads until the Worker has answered. Each loads without an error and shows nothing.

const CONTENT: Record<string, () => Blob> = {
  // WebKit takes a size of 0 for none, and makes that 300 by 150.
  image: () =>
    new Blob(['<svg xmlns="http://www.w3.org/2000/svg" width=".1" height=".1"/>'], { type: "image/svg+xml" }),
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
