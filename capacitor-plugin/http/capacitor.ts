// What Capacitor's native-bridge.js leaves on the window.
import type { Fetch } from "./call.js";

export const bridge = globalThis as unknown as {
  Capacitor?: {
    getServerUrl(): string;
    nativePromise(plugin: string, method: string, options: object): Promise<unknown>;
  };
  /** The browser's own. Only a phone has these. */
  CapacitorWebFetch?: Fetch;
  CapacitorWebXMLHttpRequest?: { prototype: XMLHttpRequest };
  CapacitorNativeConfig?: { httpEnabled?: boolean };
  CapacitorHttpAndroidInterface?: { isEnabled(): boolean };
  webkit?: { messageHandlers?: { bridge?: unknown } };
};

export const onPhone = () => bridge.CapacitorWebFetch !== undefined;

export const onIOS = () => bridge.webkit?.messageHandlers?.bridge !== undefined;

let onInIOS: boolean | undefined;

/** Asks the native side in the way that the bridge does. */
export function capacitorHttpIsOn(): boolean {
  if (!onPhone()) return false;
  const told = bridge.CapacitorNativeConfig?.httpEnabled; // Newer versions say so up front.
  if (typeof told === "boolean") return told;
  if (!onIOS()) return bridge.CapacitorHttpAndroidInterface?.isEnabled() === true;
  onInIOS ??= prompt(JSON.stringify({ type: "CapacitorHttp" })) === "true";
  return onInIOS;
}
