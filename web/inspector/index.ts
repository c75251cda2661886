import { KVInspector } from "./inspector.js";

declare global {
  interface HTMLElementTagNameMap {
    "kv-inspector": KVInspector;
  }
}

if (!customElements.get("kv-inspector")) customElements.define("kv-inspector", KVInspector);

export type { KVInspector };
