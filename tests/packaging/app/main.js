import { LocalStorageKV, openFeature } from "kvwasm";
import { workersCapacitor } from "kvwasm/capacitor";

globalThis.started = openFeature(new LocalStorageKV("app")).then(
  (kv) => workersCapacitor({ baseURL: "https://worker.invalid/api", env: { KV: kv.api } }).ready,
);
