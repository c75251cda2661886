// What the binding does beyond what workerd can be compared on.
import { expect } from "chai";
import { assertContract, kvContract, kvTextContract, runContract } from "kvwasm/testing";
import { random, utf8 } from "../support/data.js";
import { names, open, rejection, storageKey, storageKeys, withClock } from "../support/store.js";

export default {
  async 'an unknown option names unknownOptions, and "ignore" skips it'() {
    await rejection((await open()).api.put("k", "v", { ttl: 60 }), /"ttl".*unknownOptions: "ignore"/);
    const { api } = await open("test", undefined, { unknownOptions: "ignore" });
    await api.put("k", "v", { ttl: 60, metadata: 1 });
    expect(await api.get("k", { toJSON() {} })).to.equal("v");
    expect((await api.list({ page: 2 })).keys).to.eql([{ name: "k", metadata: 1 }]);
  },

  async "any Storage will do"() {
    const { api } = await open("test", sessionStorage);
    await api.put("k", "v");
    expect([await api.get("k"), sessionStorage.length, localStorage.length]).to.eql(["v", 1, 0]);
    sessionStorage.clear();
  },

  async "odd namespaces share nothing"() {
    const spaces = [
      "a",
      "a:",
      "a:b",
      "a%003a",
      "\ud800",
      "\ud801",
      "\ufffd",
      "\0",
      "\ufeffa",
      "n".repeat(100_000),
    ];
    const kvs = await Promise.all(spaces.map((namespace) => open(namespace)));
    for (const [i, { api }] of kvs.entries())
      await Promise.all([api.put("b:c", `${i}`), api.put("c", `${i}`)]);
    for (const [i, { api }] of kvs.entries()) {
      expect([...(await api.get(await names(api)))]).to.eql([
        ["b:c", `${i}`],
        ["c", `${i}`],
      ]);
    }
  },

  async "text is whole across blocks, wherever a character falls"() {
    const { api } = await open();
    for (let shift = -5; shift <= 1; shift++) {
      const text = `\ufeff${"x".repeat(49_149 + shift)}🔑é鍵${"🔑".repeat(30_000)}`;
      for (const value of [text, utf8(text)]) {
        await api.put("k", value);
        expect((await api.get("k")) === text && (await api.get(["k"])).get("k") === text.slice(1)).to.equal(
          true,
        );
      }
    }
  },

  async "results are copies"() {
    const { api } = await open();
    await api.put("k", "[1]", { metadata: [1] });
    const first = await api.getWithMetadata("k", "arrayBuffer");
    await api.put("other", "something else");
    await api.get("other");
    expect(new Uint8Array(first.value)).to.eql(utf8("[1]"));
    expect((await api.getWithMetadata("k")).metadata)
      .to.eql([1])
      .and.not.equal(first.metadata);
  },

  "expiry follows Date.now"() {
    return withClock(async (clock) => {
      const { api } = await open();
      await api.put("k", "v", { expirationTtl: 60 });
      clock.advance(59.999);
      expect(await api.get("k")).to.equal("v");
      clock.advance(0.001);
      expect([await api.get("k"), storageKeys()]).to.eql([null, []]);
    });
  },

  async "a damaged record fails its own reads, by name, and nothing else"() {
    const { api } = await open();
    await api.put("fine", "v");
    await api.put("hurt", random(1).bytes(100_000), { metadata: 1 });
    const whole = localStorage.getItem(storageKey("hurt"));
    for (const damaged of [
      "",
      "plain text",
      whole.slice(0, -1),
      `${whole.slice(0, 30_000)}x${whole.slice(30_001)}`,
    ]) {
      localStorage.setItem(storageKey("hurt"), damaged);
      for (const type of ["text", "json", "arrayBuffer"])
        await rejection(api.get("hurt", type), /"hurt" is damaged/);
      await rejection(api.get(["fine", "hurt"]), /"hurt" is damaged/);
      const drained = api.get("hurt", "stream").then((stream) => stream.pipeTo(new WritableStream()));
      await rejection(drained, /"hurt" is damaged/);
      expect([await names(api), await api.get("fine")]).to.eql([["fine", "hurt"], "v"]);
    }
    await api.delete("hurt");
    expect(storageKeys()).to.eql([storageKey("fine")]);
  },

  async "a contract fails an implementation that is wrong, and still disposes it"() {
    let disposed = 0;
    const forgetful = {
      async open() {
        const kv = await open();
        return { api: { ...kv.api, async delete() {} }, dispose: () => kv.clear().then(() => disposed++) };
      },
    };
    const report = await runContract(forgetful, kvTextContract);
    expect([report.filter(({ passed }) => !passed).map(({ name }) => name), disposed]).to.eql([
      ["delete"],
      6,
    ]);
    expect(() => assertContract(report)).to.throw(/1 of 6 cases failed:\n {2}delete: Error: expected/);
    const unopened = await runContract({ open: () => Promise.reject(new Error("no")) }, kvContract);
    expect(() => assertContract(unopened)).to.throw(/18 of 18/);
    expect(() => assertContract([])).to.throw(/no cases/);
  },
};
