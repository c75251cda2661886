import { kvTextFeature } from "../feature.js";
import { same } from "./expect.js";
import type { Contract } from "./run.js";

export const kvTextContract: Contract<typeof kvTextFeature> = {
  feature: kvTextFeature,
  cases: {
    async missing(kv) {
      same(await kv.get("absent"), null);
    },

    async roundtrip(kv) {
      same(await kv.put("greeting", "hello"), undefined);
      same(await kv.get("greeting"), "hello");
    },

    async overwrite(kv) {
      await kv.put("colour", "a longer first value");
      await kv.put("colour", "blue");
      same(await kv.get("colour"), "blue");
    },

    async empty(kv) {
      await kv.put("blank", "");
      same(await kv.get("blank"), "");
    },

    async delete(kv) {
      await kv.put("gone", "1");
      await kv.put("kept", "2");
      await kv.delete("gone");
      same([await kv.get("gone"), await kv.get("kept")], [null, "2"]);
    },

    async deleteMissing(kv) {
      same(await kv.delete("absent"), undefined);
      same(await kv.get("absent"), null);
    },
  },
};
