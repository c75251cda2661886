import type { KVHandle } from "kvwasm";
import "kvwasm/inspector";
import type { KVInspector } from "kvwasm/inspector";
import { find } from "./dom";

/** The inspector follows every change, so it has the handle only while its panel is open. */
export function setUpInspector(kv: KVHandle): void {
  const panel = find<HTMLDetailsElement>("#storage");
  panel.addEventListener("toggle", () => {
    find<KVInspector>("kv-inspector").kv = panel.open ? kv : undefined;
  });
}
