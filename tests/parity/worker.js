// workerd's side of the checks. Each opening takes the next of many empty namespaces.
import { checks, ttlChecks } from "./checks.js";

let opened = 0;

export default {
  async fetch(request, env) {
    const openEmpty = () => ({ api: env[`KV${++opened}`], dispose() {} });
    const all = { ...checks("workerd", openEmpty), ...ttlChecks(() => env.KV0) };
    const [name, ...args] = await request.json();
    return Response.json((await all[name](...args)) ?? null);
  },
};
