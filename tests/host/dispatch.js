// The dispatch rules, judged by which store changed.
import { assert } from "chai";
import { failure, json, text, withBuild } from "./helpers.js";

// The build (see host_test.go), the request, the bindings that it writes to, and the stores that then differ.
const ROWS = [
  ["network", "PUT /api/local/a", ["KV"], ["cloud KV"]],
  ["solo", "PUT /api/anything", ["KV"], ["device KV"]],
  ["mixed", "PUT /api/local/a", ["KV"], ["cloud KV"]],
  ["routes", "PUT /api/local", ["KV"], ["device KV"]],
  ["routes", "DELETE /api/local/a/b", ["KV"], ["device KV"]],
  ["routes", "PUT /%61pi/%6Cocal/a", ["KV"], ["device KV"]],
  ["routes", "PUT /api/locally", ["KV"], ["cloud KV"]],
  ["routes", "PUT /api/local/secret", ["TEAM"], ["cloud TEAM"]],
  ["routes", "PUT /api/local/%73ecret", ["TEAM"], ["cloud TEAM"]],
  ["routes", "GET /api/read", ["KV"], ["device KV"]],
  ["routes", "HEAD /api/read", ["KV"], ["device KV"]],
  ["routes", "POST /api/read", ["KV"], ["cloud KV"]],
  ["routes", "GET /api/read/more", ["KV"], ["cloud KV"]],
  ["routes", "put /api/item/7", ["KV"], ["device KV"]],
  ["routes", "PUT /api/item/a%2Fb", ["KV"], ["device KV"]],
  ["routes", "PUT /api/item/", ["KV"], ["cloud KV"]],
  ["routes", "PUT /api/item/7/more", ["KV"], ["cloud KV"]],
  ["routes", "PUT /api/café", ["KV"], ["device KV"]],
  ["routes", "PUT /api/café/", ["KV"], ["device KV"]],
  ["routes", "PUT /api//CAFÉ", ["KV"], ["device KV"]],
  ["routes", "POST /api/café/", ["KV"], ["cloud KV"]],
  ["routes", "PUT /api/item/7/", ["KV"], ["device KV"]],
  ["routes", "PUT /api/team/7//mine", ["KV"], ["device KV"]],
  ["routes", "PUT /api/team", ["KV", "TEAM"], ["cloud KV", "cloud TEAM"]],
  ["routes", "PUT /api/team/7/mine", ["KV"], ["device KV"]],
  ["routes", "PUT /api/files", ["KV", "FILES"], ["cloud KV", "cloud FILES"]],
  ["routes", "PUT /api/sql", ["KV"], ["cloud KV"]],
  ["routes", "PUT /api/all", ["KV"], ["cloud KV"]],
  ["routes", "PUT /api/unlisted", ["KV"], ["cloud KV"]],
];

async function changedBy(request, bindings, kv, deployed) {
  const [method, path] = request.split(" ");
  const key = crypto.randomUUID();
  await fetch(`${path}?${new URLSearchParams([["key", key], ...bindings.map((name) => ["write", name])])}`, {
    method,
  });
  const inCloud = (await json(`${deployed}/holders/${key}`)).map((name) => `cloud ${name}`);
  return (await kv.get(key)) ? ["device KV", ...inCloud] : inCloud;
}

const rows = ROWS.map(([build, request, bindings, changed]) => [
  `${build}: ${request} changes ${changed}`,
  (setting) =>
    withBuild(setting, build, async ({ kv }) => {
      assert.deepEqual(await changedBy(request, bindings, kv, setting.deployed), changed);
    }),
]);

export default {
  ...Object.fromEntries(rows),

  async "a local route cannot touch a server binding, even one that the app passes"(setting) {
    const standIn = { get() {}, put: () => assert.fail("the stand-in was written to") };
    const test = async () => {
      for (const name of ["TEAM", "FILES", "DB"]) {
        assert.include(
          await text(`/api/local?key=a&write=${name}`),
          `env.${name}, which only the deployed Worker has`,
        );
      }
      assert.isEmpty(await json(`${setting.deployed}/holders/a`));
    };
    await withBuild(setting, "routes", test, { env: { KV: standIn, TEAM: standIn } });
  },

  async "a missing local KV, or a second Worker, is an error"(setting) {
    const found = fetch;
    const refusal = async (options) =>
      (await failure(withBuild(setting, "routes", () => {}, options))).message;
    assert.match(await refusal({ env: {} }), /KV is a local KV/);
    assert.match(await refusal({ env: { KV: { api: {} } } }), /KV: kv.api/);
    assert.match(await refusal({ worker: { fetch() {} } }), /already supplies the Worker/);
    assert.equal(fetch, found);
  },
};

export const whileDown = (setting) =>
  withBuild(setting, "routes", async ({ kv }) => {
    await fetch("/api/local?write=KV&key=local");
    assert.equal(await kv.get("local"), "written");
    assert.instanceOf(await failure(fetch("/api/team?write=KV&key=remote")), TypeError);
    assert.isNull(await kv.get("remote"));
  });
