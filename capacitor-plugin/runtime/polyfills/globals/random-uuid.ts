// A page that is not a secure context, as under Capacitor's live reload, has no `crypto.randomUUID`.
import { extend } from "../shared/extend.js";

const page = globalThis.crypto;

function randomUUID(): string {
  const bytes = page.getRandomValues(new Uint8Array(16));
  bytes[6] = 0x40 | (bytes[6] & 0x0f);
  bytes[8] = 0x80 | (bytes[8] & 0x3f);
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

export const crypto: Crypto = "randomUUID" in page ? page : extend(page, { randomUUID });
