import { appendFileSync, readFileSync } from "node:fs";
import { build } from "esbuild";

const LIBRARIES = ["set-cookie-parser", "eventsource", "eventsource-parser"];

/** The host shares nothing with the store. Its libraries are bundled, so the package has no dependencies. */
export async function bundleHost(shared) {
  const forPage = { ...shared, target: ["es2022", "safari15", "chrome105"], packages: "bundle" };
  const hook = "capacitor-plugin/host/hook/index.ts";
  await build({
    ...forPage,
    entryPoints: {
      capacitor: "capacitor-plugin/host/index.ts",
      bundled: "capacitor-plugin/host/bundled.ts",
      hook,
    },
  });
  // The hook again, as a script of one line that the Vite plugin can put ahead of anything.
  await build({
    ...forPage,
    entryPoints: { "hook.script": hook },
    format: "iife",
    splitting: false,
    minify: true,
    supported: { "template-literal": false },
  });
  for (const name of LIBRARIES) {
    const licence = readFileSync(`node_modules/${name}/LICENSE`, "utf8");
    appendFileSync("dist/NOTICES.txt", `\n----\n\n${name}\n\n${licence}`);
  }

  await build({
    ...shared,
    entryPoints: { command: "capacitor-plugin/build/command.ts" },
    platform: "node",
    target: "node26",
    splitting: false,
    banner: { js: "#!/usr/bin/env node" },
  });
}
