// The design that kvwasm replaces: plain JavaScript, with one JSON record for each key.
// It checks no limits, which can only make it faster.
import { streamOf } from "../support/data.js";

const PREFIX = "baseline:b:";
const { localStorage } = window; // Each read of the global is a call into the browser.
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export const withBtoa = {
  encode(bytes) {
    let binary = "";
    for (let at = 0; at < bytes.length; at += 8192)
      binary += String.fromCharCode.apply(null, bytes.subarray(at, at + 8192));
    return btoa(binary);
  },
  decode(text) {
    const binary = atob(text);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
    return bytes;
  },
};

export const withToBase64 = {
  encode: (bytes) => bytes.toBase64(),
  decode: (text) => Uint8Array.fromBase64(text),
};

export async function collect(stream) {
  const chunks = [];
  for (const reader = stream.getReader(); ;) {
    const { done, value } = await reader.read();
    if (done) break;
    chunks.push(value);
  }
  const bytes = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  chunks.reduce((at, chunk) => bytes.set(chunk, at) ?? at + chunk.length, 0);
  return bytes;
}

export function scan(prefix) {
  const keys = [];
  for (let i = 0, count = localStorage.length; i < count; i++) {
    const key = localStorage.key(i);
    if (key.startsWith(prefix)) keys.push(key);
  }
  return keys;
}

/** Sorts names, and returns the page after the cursor. */
export function pageOf(names, cursor, describe) {
  const rest = (cursor ? names.filter((name) => name > cursor) : names).sort();
  return { keys: rest.slice(0, 1000).map(describe), list_complete: rest.length <= 1000, cursor: rest[999] };
}

export function baseline(base64) {
  function load(storageKey) {
    const record = JSON.parse(localStorage.getItem(storageKey));
    if (!record?.expiration || record.expiration * 1000 > Date.now()) return record;
    localStorage.removeItem(storageKey);
    return null;
  }

  function decodeAs(record, type = "text") {
    if (!record) return null;
    const bytes = base64.decode(record.value);
    if (type === "arrayBuffer") return bytes.buffer;
    if (type === "stream") return streamOf(bytes);
    return type === "json" ? JSON.parse(decoder.decode(bytes)) : decoder.decode(bytes);
  }

  return {
    async get(key, type) {
      if (!Array.isArray(key)) return decodeAs(load(PREFIX + key), type);
      return new Map(key.map((one) => [one, decodeAs(load(PREFIX + one), type)]));
    },
    async getWithMetadata(key, type) {
      const record = load(PREFIX + key);
      return { value: decodeAs(record, type), metadata: record?.metadata ?? null, cacheStatus: null };
    },
    async put(key, value, { metadata, expiration } = {}) {
      const bytes =
        typeof value === "string"
          ? encoder.encode(value)
          : value instanceof ReadableStream
            ? await collect(value)
            : value;
      localStorage.setItem(
        PREFIX + key,
        JSON.stringify({ value: base64.encode(bytes), metadata, expiration }),
      );
    },
    async delete(key) {
      localStorage.removeItem(PREFIX + key);
    },
    async list({ prefix = "", cursor } = {}) {
      return pageOf(scan(PREFIX + prefix), cursor, (storageKey) => {
        const { metadata, expiration } = load(storageKey);
        return { name: storageKey.slice(PREFIX.length), metadata, expiration };
      });
    },
  };
}
