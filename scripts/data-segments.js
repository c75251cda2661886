// Go's linker cuts a wasm's data at every short run of zeros, into tens of thousands of segments.
// Their addresses gzip far worse than the zeros would, so joining them saves about 60 KB of the download.
// https://webassembly.github.io/spec/core/binary/modules.html#data-section

const DATA_SECTION = 11;
const I32_CONST = 0x41;
const END = 0x0b;

/** Five bytes of LEB128, which read the same signed or unsigned. */
const leb128 = (n) => [0, 7, 14, 21, 28].map((shift) => ((n >>> shift) & 0x7f) | (shift < 28 ? 0x80 : 0));

export function joinDataSegments(wasm) {
  let at = 8;
  function number() {
    let n = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      n |= (wasm[at] & 0x7f) << shift;
      more = wasm[at++] >= 0x80;
    }
    return n;
  }
  function expect(byte) {
    if (wasm[at++] !== byte)
      throw new Error("Go's linker wrote a data section of a kind that is not known here.");
  }

  while (wasm[at] !== DATA_SECTION) {
    at++;
    const size = number();
    at += size;
  }
  const before = wasm.subarray(0, at++);
  number();
  const segments = Array.from({ length: number() }, () => {
    [0, I32_CONST].forEach(expect);
    const address = number();
    expect(END);
    const size = number();
    at += size;
    return { address, bytes: wasm.subarray(at - size, at) };
  });

  const image = Buffer.alloc(
    segments.reduce((end, { address, bytes }) => Math.max(end, address + bytes.length), 0),
  );
  for (const { address, bytes } of segments) image.set(bytes, address);
  const header = [1, 0, I32_CONST, 0, END, ...leb128(image.length)];
  const section = [DATA_SECTION, ...leb128(header.length + image.length), ...header];
  return Buffer.concat([before, Buffer.from(section), image, wasm.subarray(at)]);
}
