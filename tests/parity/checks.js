// What both sides are asked to do. `open` gives a handle on an empty namespace.
import { kvContract, kvTextContract, runContract } from "kvwasm/testing";
import { edges } from "./edges.js";
import { history } from "./history.js";

/** Writes a value as ASCII that tells apart all that JSON would blur. */
function show(value) {
  const plain = (_, item) => {
    if (item instanceof Map) return { Map: [...item] };
    if (item === undefined || ["bigint", "function"].includes(typeof item)) return `<${typeof item}>`;
    return item?.constructor === Object
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item;
  };
  return JSON.stringify(value, plain).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function checks(side, open) {
  async function using(body) {
    const handle = await open();
    try {
      return await body(handle.api);
    } finally {
      await handle.dispose();
    }
  }

  return {
    async contracts() {
      const reports = [await runContract({ open }, kvTextContract), await runContract({ open }, kvContract)];
      return reports.map((report) =>
        report.map(({ name, passed, error }) => (passed ? "passed" : `${name}: ${error}`)),
      );
    },

    edgeNames: () => edges.map((edge) => edge.name),

    async edge(index) {
      const { run, expected } = edges[index];
      return { got: show(await using((kv) => run(kv, side))), expected: show(expected(side)) };
    },

    history: (seed, count) => using((kv) => history(kv, seed, count, show)),
  };
}

/** The two halves of waiting out a real TTL, on a namespace that lasts between them. */
export function ttlChecks(lasting) {
  return {
    startTTL: async () => (await lasting()).put("brief", "v", { expirationTtl: 60 }),
    async seeTTL() {
      const kv = await lasting();
      return [(await kv.get("brief")) !== null, (await kv.list()).keys.length > 0];
    },
  };
}
