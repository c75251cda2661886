import { LocalStorageKV, openFeature } from "kvwasm";
import { workersCapacitor } from "kvwasm/capacitor";

const kv = await openFeature(new LocalStorageKV("app"));
globalThis.starts = (globalThis.starts ?? 0) + 1;
export const runtime = workersCapacitor({
  baseURL: "https://worker.invalid/api",
  env: { KV: kv.api, START: globalThis.starts },
});

import.meta.hot?.accept();
