export const svg = (width) =>
  new Blob([`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="9"/>`], {
    type: "image/svg+xml",
  });

/** A second of silence. */
export function wav() {
  const header = [
    "RIFF",
    new Uint32Array([8036]),
    "WAVEfmt ",
    new Uint32Array([16, 0x10001, 8000, 8000, 0x80001]),
  ];
  return new Blob([...header, "data", new Uint32Array([8000]), new Uint8Array(8000)], { type: "audio/wav" });
}
