import { kvFeature } from "../feature.js";
import type { KVNamespace } from "../types.js";
import { refused, same } from "./expect.js";
import type { Contract } from "./run.js";
import { kvTextContract } from "./text-contract.js";

const drain = (stream: ReadableStream | null) => new Response(stream).arrayBuffer();

async function names(kv: KVNamespace, prefix: string): Promise<string[]> {
  return (await kv.list({ prefix })).keys.map((key) => key.name);
}

export const kvContract: Contract<typeof kvFeature> = {
  feature: kvFeature,
  cases: {
    ...kvTextContract.cases,

    async readModes(kv) {
      const text = '{"n":[1,2]}';
      const bytes = new TextEncoder().encode(text).buffer;
      await kv.put("modes", text);
      same(await kv.get("modes", "text"), text);
      same(await kv.get("modes", { type: "json", cacheTtl: 60 }), { n: [1, 2] });
      same(await kv.get("modes", "arrayBuffer"), bytes);
      same(await drain(await kv.get("modes", "stream")), bytes);
      same([await kv.get("absent", "json"), await kv.get("absent", "stream")], [null, null]);
    },

    async binary(kv) {
      const bytes = Uint8Array.from({ length: 256 }, (_, i) => i);
      await kv.put("buffer", bytes.buffer);
      await kv.put("view", new DataView(bytes.buffer, 254, 2));
      new Uint8Array((await kv.get("buffer", "arrayBuffer")) as ArrayBuffer).fill(0); // A result is a copy.
      same(await kv.get("buffer", "arrayBuffer"), bytes.buffer);
      same(await kv.get("view", "arrayBuffer"), Uint8Array.of(254, 255).buffer);
    },

    async stream(kv) {
      const bytes = Uint8Array.from({ length: 120_000 }, (_, i) => (i * i) % 251);
      const source = new ReadableStream({
        start(controller) {
          for (let at = 0; at < bytes.length; at += 7001) controller.enqueue(bytes.slice(at, at + 7001));
          controller.close();
        },
      });
      await kv.put("streamed", source);
      same(await drain(await kv.get("streamed", "stream")), bytes.buffer);
    },

    async metadata(kv) {
      const metadata = { tags: ["a", "é"], size: 0 };
      await kv.put("tagged", "v", { metadata });
      same(await kv.getWithMetadata("tagged"), { value: "v", metadata, cacheStatus: null });
      same((await kv.list({ prefix: "tagged" })).keys, [{ name: "tagged", metadata }]);
      await kv.put("tagged", "w");
      same(await kv.getWithMetadata("tagged"), { value: "w", metadata: null, cacheStatus: null });
    },

    async missingMetadata(kv) {
      same(await kv.getWithMetadata("absent"), { value: null, metadata: null, cacheStatus: null });
    },

    async bulk(kv) {
      await kv.put("one", "1");
      await kv.put("two", "[2]");
      const keys = ["two", "absent", "one"];
      const inOrder = (values: unknown[]) => new Map(keys.map((key, i) => [key, values[i]]));
      same(await kv.get(keys), inOrder(["[2]", null, "1"]));
      same(await kv.get(keys, "json"), inOrder([[2], null, 1]));
      await refused("a bulk read of no keys", () => kv.get([]));
      await refused("a bulk read of 101 keys", () => kv.get(Array(101).fill("one")));
    },

    async bulkMetadata(kv) {
      await kv.put("with", "1", { metadata: { n: 1 } });
      await kv.put("without", "2");
      const expected: [string, unknown][] = [
        ["with", { value: "1", metadata: { n: 1 } }],
        ["without", { value: "2", metadata: null }],
        ["absent", null],
      ];
      same(await kv.getWithMetadata(["with", "without", "absent"]), new Map(expected));
    },

    async list(kv) {
      for (const key of ["page:c", "page:a", "pagf", "page:b"]) await kv.put(key, "");
      const first = await kv.list({ prefix: "page:", limit: 2 });
      same([first.keys, first.list_complete], [[{ name: "page:a" }, { name: "page:b" }], false]);
      await kv.delete("page:a");
      const second = await kv.list({ prefix: "page:", cursor: first.list_complete ? null : first.cursor });
      same([second.keys, second.list_complete], [[{ name: "page:c" }], true]);
    },

    async expiration(kv) {
      const now = () => Math.floor(Date.now() / 1000);
      const before = now();
      await kv.put("expires:at", "v", { expiration: before + 3600 });
      await kv.put("expires:in", "v", { expirationTtl: 60 });
      const [at, ttl] = (await kv.list({ prefix: "expires:" })).keys.map((key) => key.expiration ?? 0);
      same([at, before + 60 <= ttl && ttl <= now() + 60], [before + 3600, true]);
      same(await kv.get("expires:in"), "v");
      await refused("a TTL of 59 seconds", () => kv.put("expires:soon", "v", { expirationTtl: 59 }));
      await refused("an expiration in the past", () =>
        kv.put("expires:soon", "v", { expiration: before - 1 }),
      );
    },

    async invalidJson(kv) {
      await kv.put("broken", "{oops");
      await refused("reading text as JSON", () => kv.get("broken", "json"));
      same(await kv.get("broken"), "{oops");
    },

    async unicodeKeys(kv) {
      // In UTF-8 byte order, which UTF-16 does not share, and with nothing normalised.
      const keys = ["u:e\u0301", "u:é", "u:鍵", "u:\uff5e", "u:🔑"];
      for (const key of [...keys].reverse()) await kv.put(key, key);
      same(await names(kv, "u:"), keys);
      for (const key of keys) same(await kv.get(key), key);
      await refused("a key of 513 bytes", () => kv.put("鍵".repeat(171), "v"));
    },

    async unicodeValues(kv) {
      const text = "\ufeffこんにちは\0 🌍 e\u0301";
      await kv.put("text", text);
      same(await kv.get("text"), text);
      await kv.put("ill-formed", Uint8Array.of(0x61, 0xff, 0x62));
      same(await kv.get("ill-formed"), "a\ufffdb");
    },
  },
};
