// How values, sizes and times are shown.

/** A page stalls on much more than this in one element. */
export const SHOWN_CHARACTERS = 100_000;
const SHOWN_BYTES = 4096;

export function count(n: number, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

export function size(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1 << 20 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / (1 << 20)).toFixed(1)} MiB`;
}

export function timeLeft(expiration: number | undefined): string {
  if (expiration === undefined) return "";
  const seconds = Math.max(0, Math.ceil(expiration - Date.now() / 1000));
  if (seconds < 120) return `${seconds} s left`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min left`;
  return seconds < 172_800
    ? `${Math.floor(seconds / 3600)} h left`
    : `${Math.floor(seconds / 86_400)} days left`;
}

/** Returns undefined unless the bytes are UTF-8. */
export function asText(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

export function asJSON(text: string | undefined): string | undefined {
  try {
    return JSON.stringify(JSON.parse(text ?? ""), null, 2);
  } catch {
    return undefined;
  }
}

export function shortened(text: string): string {
  if (text.length <= SHOWN_CHARACTERS) return text;
  return `${text.slice(0, SHOWN_CHARACTERS)}\n… and ${count(text.length - SHOWN_CHARACTERS, "more character")}`;
}

/** Eight bytes a line fit a phone. */
export function hexDump(bytes: Uint8Array): string {
  const hex = (n: number, digits: number) => n.toString(16).padStart(digits, "0");
  const lines = [];
  for (let at = 0; at < Math.min(bytes.length, SHOWN_BYTES); at += 8) {
    const line = [...bytes.subarray(at, at + 8)];
    const letters = line.map((byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "."));
    const digits = line.map((byte) => hex(byte, 2));
    lines.push(`${hex(at, 4)}  ${digits.join(" ").padEnd(23)}  ${letters.join("")}`);
  }
  if (bytes.length > SHOWN_BYTES) lines.push(`… and ${count(bytes.length - SHOWN_BYTES, "more byte")}`);
  return lines.join("\n");
}
