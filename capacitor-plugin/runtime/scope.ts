// The Worker's global scope. The build wraps the Worker's code in a function that is given one,
// so the page's own globals stay as they are.
import type { Fetch } from "../http/call.js";
import { originOf } from "../http/url.js";
import { WorkerHeaders } from "./headers.js";
import { HIDDEN, type REPLACED } from "./names.js";
import { outboundFetch } from "./outbound.js";
import { WorkerRequest } from "./request.js";
import { WorkerResponse } from "./response.js";

export interface Scope {
  /** The Worker's `globalThis`. The polyfills that the build adds put their globals on it. */
  global: object;
  env: object;
  waitUntil(work: unknown): void;
  /** Asks the server of the app's own files, past the host. */
  fetchFromApp(pathname: string): Promise<Response>;
}

export function createScope(env: object, network: Fetch, waitUntil: Scope["waitUntil"]): Scope {
  // It inherits from the page's global object, so a write never reaches that.
  const global = Object.create(viewOfPage());
  Object.assign(global, {
    Headers: WorkerHeaders,
    Request: WorkerRequest,
    Response: WorkerResponse,
    fetch: outboundFetch(network),
    self: global,
    globalThis: global,
  } satisfies Record<(typeof REPLACED)[number] | "globalThis", unknown>);
  // A dev server would answer `*/*` with the app's page.
  const headers = { accept: "application/octet-stream" };
  return {
    global,
    env,
    waitUntil,
    fetchFromApp: (pathname) => network(originOf(location) + pathname, { headers }),
  };
}

function viewOfPage(): object {
  const has = (name: string | symbol) => name in globalThis && !HIDDEN.includes(name as string);
  const traps: ProxyHandler<object> = {
    has: (_, name) => has(name),
    get(plain, name) {
      const value = has(name) ? Reflect.get(globalThis, name) : undefined;
      // Methods such as setTimeout refuse any other `this`.
      const isMethod = typeof value === "function" && /^[a-z]/.test(String(name)) && !(name in plain);
      return isMethod ? value.bind(globalThis) : value;
    },
  };
  return new Proxy({}, traps);
}
