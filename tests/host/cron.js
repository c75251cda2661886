// runtime.scheduled. tests/runtime compares what the handler is given with workerd's.
import { assert } from "chai";
import { workersCapacitor } from "kvwasm/capacitor";
import { sleep } from "../support/store.js";
import { baseURL, failure, using } from "./helpers.js";

const CRON = "*/5 * * * *";
const hosting = (worker, test, options) => using(workersCapacitor({ worker, baseURL, ...options }), test);

export default {
  async "it waits for env, and drain() waits for the handler and its waitUntil"() {
    const steps = [];
    const worker = {
      async scheduled({ cron }, env, ctx) {
        await sleep(20);
        steps.push(cron, env.NAME);
        ctx.waitUntil(sleep(20).then(() => steps.push("later")));
      },
    };
    const env = sleep(20).then(() => ({ NAME: "local" }));
    const test = async (runtime) => {
      runtime.scheduled(CRON);
      await runtime.drain();
      assert.deepEqual(steps, [CRON, "local", "later"]);
    };
    await hosting(worker, test, { env });
  },

  async "a class is given ctx and env in its constructor"() {
    let seen;
    class Entrypoint {
      constructor(ctx, env) {
        Object.assign(this, { ctx, env });
      }
      scheduled({ cron }) {
        seen = [cron, this.env.NAME, typeof this.ctx.waitUntil];
      }
    }
    await hosting(Entrypoint, (runtime) => runtime.scheduled(CRON), { env: { NAME: "local" } });
    assert.deepEqual(seen, [CRON, "local", "function"]);
  },

  async "the handler's failure is the caller's, and that of its waitUntil is reported"() {
    const errors = [];
    const worker = {
      scheduled(_controller, _env, ctx) {
        ctx.waitUntil(Promise.reject(new Error("later")));
        throw new Error("now");
      },
    };
    const test = async (runtime) => {
      assert.equal((await failure(runtime.scheduled(CRON))).message, "now");
      await runtime.drain();
    };
    await hosting(worker, test, { onBackgroundError: ({ message }) => errors.push(message) });
    assert.deepEqual(errors, ["later"]);
  },

  "a missing cron or handler is named": () =>
    hosting({ fetch() {} }, async (runtime) => {
      assert.match((await failure(runtime.scheduled())).message, /needs a cron such as/);
      assert.match((await failure(runtime.scheduled(CRON))).message, /no scheduled handler/);
    }),
};
