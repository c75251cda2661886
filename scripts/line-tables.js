// Even with -s -w, Go keeps the file, line and inlined function of every instruction, and they gzip to an eighth
// of the download. Only a stack trace uses them. Without them it still names each function that was called.
// The layout is that of pcHeader and _func in Go's runtime/symtab.go and runtime2.go.

/** The magic number of Go 1.20's layout, and wasm's sizes of an instruction and a pointer. */
const HEADER = Buffer.from([0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8]);

/** The offsets of a function's fields. */
const [NAME, PC_SP, PC_FILE, PC_DATA_COUNT, UNIT, START_LINE_END, PC_DATA] = [4, 16, 20, 28, 32, 40, 44];
const PC_INLINED = PC_DATA + 4 * 2;

/** Zeroes them in a wasm whose data is one segment. */
export function dropLineTables(wasm) {
  const header = wasm.indexOf(HEADER);
  if (header < 0) throw new Error("Go's linker wrote a table of functions of a kind that is not known here.");
  const field = (i) => Number(wasm.readBigUInt64LE(header + HEADER.length + 8 * i));
  const [names, tables, functions] = [3, 6, 7].map((i) => header + field(i));

  /** A table is pairs of LEB128 numbers, up to a zero that is not its first byte. */
  function endOf(start) {
    let at = start;
    do {
      for (let numbers = 0; numbers < 2; at++) if (wasm[at] < 0x80) numbers++;
    } while (wasm[at] !== 0);
    return at + 1;
  }

  // Names and tables are shared, so those still in use are copied and the rest left out.
  const kept = Buffer.alloc(functions - names);
  const keep = (start, end) => wasm.copy(kept, start - names, start, end);
  for (let i = 0; i < field(0); i++) {
    const at = functions + wasm.readUInt32LE(functions + 8 * i + 4);
    const name = names + wasm.readUInt32LE(at + NAME);
    keep(name, wasm.indexOf(0, name));
    const others = Array.from({ length: wasm.readUInt32LE(at + PC_DATA_COUNT) }, (_, n) => PC_DATA + 4 * n);
    if (others.includes(PC_INLINED)) wasm.writeUInt32LE(0, at + PC_INLINED);
    for (const offset of [PC_SP, ...others].map((place) => wasm.readUInt32LE(at + place))) {
      if (offset > 0) keep(tables + offset, endOf(tables + offset));
    }
    wasm.fill(0, at + PC_FILE, at + PC_DATA_COUNT).fill(0, at + UNIT, at + START_LINE_END);
  }
  wasm.set(kept, names);
  return wasm;
}
