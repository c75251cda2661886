// kvwasm/hook, which installs the hook for good. A server that renders the app has no use for it.
import { Hook } from "./hook.js";

if (globalThis.document || "WorkerGlobalScope" in globalThis) Hook.forPage().pin();
