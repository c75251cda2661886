// All that the app does to run its Worker on the device. The rest of it just calls fetch.
import { openFeature } from "kvwasm";
import { workersCapacitor } from "kvwasm/capacitor";
import { CapacitorKV } from "kvwasm/native";

export async function start() {
  const kv = await openFeature(new CapacitorKV("notes"));
  workersCapacitor({
    baseURL: `${import.meta.env.VITE_WORKER_ORIGIN}/api`,
    env: { KV: kv.api, PLACE: "device" },
  });
  return kv;
}
