// Real libraries give the same results on kvwasm as on workerd.
import { assert } from "chai";
import { json, withBuild } from "./helpers.js";

// `expected` guards against both sides failing alike.
const agree = (library, expected) => async (setting) => {
  const path = `/api/libraries/${library}`;
  const onWorkerd = await json(setting.deployed + path);
  assert.deepNestedInclude(onWorkerd, expected);
  await withBuild(setting, "solo", async () => assert.deepEqual(await json(path), onWorkerd));
};

export default {
  "unstorage's KV driver": agree("unstorage", {
    keys: ["bytes", "user:b", "user:é"],
    expiring: ["un:user:b"],
    left: [],
  }),
  "kv-asset-handler": agree("assets", { "image.body": [137, 80, 0, 255], missing: 404 }),
  "workers-oauth-provider": agree("oauth", {
    statuses: [201, 302, 200, 200, 200, 401],
    props: { plan: "free" },
  }),
};
