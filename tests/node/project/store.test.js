import { test } from "vitest";
import { useStore } from "./checks.js";

// A DOM brings a localStorage, which is then the default.
test("the store works", () => useStore(globalThis.window ? undefined : sessionStorage), 60_000);
