import type { Bytes, Value } from "./types.js";

/** Decodes UTF-8, and keeps a leading byte order mark. */
export const textDecoder = () => new TextDecoder("utf-8", { ignoreBOM: true });

const encoder = new TextEncoder();
const decoder = textDecoder();

export function encode(text: string): Bytes {
  return encoder.encode(text);
}

export function decode(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** Engines limit the arguments of one call. */
const UNITS_PER_CALL = 8192;
const SHORT_UNITS = 128;
/** Up to these lengths, a loop is quicker than a call into the browser. */
const READ_LOOP_UNITS = 40;
const WRITE_LOOP_UNITS = 96;

/** Moves strings and bytes in and out of the wasm's memory, by address. */
export class Memory {
  buffer!: ArrayBuffer;
  bytes!: Bytes;
  units!: Uint16Array;
  words!: Int32Array;
  floats!: Float64Array;
  /** How much of its value the latest `write` took. */
  unitsRead = 0;
  private readonly codes: number[] = [];
  private target!: Bytes;
  private targetAddress = 0;

  constructor(private readonly memory: WebAssembly.Memory) {
    this.attach();
  }

  private attach(): void {
    const { buffer } = this.memory;
    this.buffer = buffer;
    this.bytes = this.target = new Uint8Array(buffer);
    this.targetAddress = 0;
    this.units = new Uint16Array(buffer);
    this.words = new Int32Array(buffer);
    this.floats = new Float64Array(buffer);
  }

  /** Call this whenever Go has run, because growth detaches the views. */
  refresh(): Int32Array {
    if (this.words.length === 0) this.attach();
    return this.words;
  }

  view(address: number, length: number): Bytes {
    return new Uint8Array(this.buffer, address, length);
  }

  readText(address: number, length: number): string {
    if (length > READ_LOOP_UNITS) return decode(this.view(address, length));
    const { bytes, codes } = this;
    let all = 0;
    codes.length = length;
    for (let i = 0; i < length; i++) {
      codes[i] = bytes[address + i];
      all |= codes[i];
    }
    return all < 0x80 ? String.fromCharCode.apply(null, codes) : decode(this.view(address, length));
  }

  /** Adds the pieces of a reply to the text of each entry. */
  readPieces(texts: string[], address: number, length: number): void {
    const pieces = new DataView(this.buffer, address, length);
    for (let at = 0; at < length;) {
      const index = pieces.getUint32(at, true);
      const size = pieces.getUint32(at + 4, true);
      texts[index] = (texts[index] ?? "") + this.readText(address + at + 8, size);
      at += 8 + size;
    }
  }

  /** Copies as much as fits of some bytes, or of a string as UTF-8. Returns the bytes written. */
  write(value: Value, address: number, room: number): number {
    if (typeof value !== "string") {
      this.unitsRead = Math.min(value.length, room);
      this.bytes.set(value.length > room ? value.subarray(0, room) : value, address);
      return this.unitsRead;
    }
    if (value.length <= WRITE_LOOP_UNITS && value.length <= room && this.writeASCII(value, address))
      return value.length;
    if (address !== this.targetAddress || room !== this.target.length) {
      this.target = this.view(address, room);
      this.targetAddress = address;
    }
    // The extra unit is never reached, so the slice cannot split a surrogate pair that is.
    const { read, written } = encoder.encodeInto(
      value.length > room ? value.slice(0, room + 1) : value,
      this.target,
    );
    this.unitsRead = read;
    return written;
  }

  private writeASCII(text: string, address: number): boolean {
    const { bytes } = this;
    for (let i = 0; i < text.length; i++) {
      const unit = text.charCodeAt(i);
      if (unit >= 0x80) return false;
      bytes[address + i] = unit;
    }
    this.unitsRead = text.length;
    return true;
  }

  /** Reads code units as they are. TextDecoder would replace lone surrogates. */
  readUnits(address: number, length: number): string {
    const { units, codes } = this;
    let text = "";
    for (let at = address >> 1, end = at + (length >> 1); at < end;) {
      // A plain array is spread faster than a typed one.
      const count = Math.min(UNITS_PER_CALL, end - at);
      codes.length = count;
      for (let i = 0; i < count; i++) codes[i] = units[at++];
      text += String.fromCharCode.apply(null, codes);
    }
    return text;
  }

  writeUnits(text: string, from: number, to: number, address: number): void {
    if (to - from > SHORT_UNITS) {
      // A stored string lives outside V8's heap, and is read three times faster once this has copied it in.
      text = ` ${text.slice(from, to)}`.slice(1);
      to -= from;
      from = 0;
    }
    const { units } = this;
    for (let i = from, at = address >> 1; i < to; i++) units[at++] = text.charCodeAt(i);
  }
}
