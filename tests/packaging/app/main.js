import { openFeature } from "kvwasm";
import { workersCapacitor } from "kvwasm/capacitor";
import { CapacitorKV } from "kvwasm/native";

globalThis.started = openFeature(new CapacitorKV("app")).then(
  (kv) => workersCapacitor({ baseURL: "https://worker.invalid/api", env: { KV: kv.api } }).ready,
);
