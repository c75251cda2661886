import { appendFileSync, readFileSync } from "node:fs";
import { build } from "esbuild";

const LIBRARIES = ["set-cookie-parser", "eventsource", "eventsource-parser"];

/** The host shares nothing with the store. Its libraries are bundled, so the package has no dependencies. */
export async function bundleHost(shared) {
  await build({
    ...shared,
    entryPoints: { capacitor: "capacitor-plugin/host/index.ts", bundled: "capacitor-plugin/host/bundled.ts" },
    target: ["es2022", "safari15", "chrome105"],
    packages: "bundle",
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
