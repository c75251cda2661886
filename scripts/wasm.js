// The parts of the package that come from the Go toolchain.
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { joinDataSegments } from "./data-segments.js";
import { dropLineTables } from "./line-tables.js";

function go(...args) {
  const env = { ...process.env, GOOS: "js", GOARCH: "wasm" };
  try {
    return execFileSync("go", args, { env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
  } catch (error) {
    if (error.code !== "ENOENT") throw error;
    throw new Error("Building kvwasm needs Go on PATH (https://go.dev/dl). A packed tarball does not.");
  }
}

const TUNING = [
  // Snappy tests its own bounds, as its assembly for other machines must, and encodes faster without the compiler's.
  "-gcflags=github.com/golang/snappy=-B",
  // So does xxhash, whose every index follows from the length.
  "-gcflags=github.com/cespare/xxhash/v2=-B",
];

/** Compiles the core and stamps it with the id that the shim checks before running it. */
export function buildWasm(path) {
  go(
    "build",
    "-trimpath",
    "-buildvcs=false",
    ...TUNING,
    "-ldflags=-s -w -buildid=",
    "-o",
    path,
    "./cmd/kvwasm",
  );
  writeFileSync(path, dropLineTables(joinDataSegments(readFileSync(path))));
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  const id = `${version}+${hash("sha256", readFileSync(path)).slice(0, 8)}`;

  // A custom section: id 0, its size, then the length-prefixed name and the content.
  const section = Buffer.from(`\x06kvwasm${id}`);
  appendFileSync(path, Buffer.concat([Buffer.from([0, section.length]), section]));
  return id;
}

/**
 * An esbuild plugin that serves the toolchain's own wasm_exec.js as the module "go:glue".
 * The wrapper's parameters shadow the globals that the script would otherwise read and write.
 */
export const goGlue = {
  name: "go-glue",
  setup(build) {
    build.onResolve({ filter: /^go:glue$/ }, () => ({ path: "wasm_exec.js", namespace: "go" }));
    build.onLoad({ filter: /./, namespace: "go" }, () => {
      const source = readFileSync(join(go("env", "GOROOT"), "lib/wasm/wasm_exec.js"), "utf8");
      return { contents: `export default function defineGo(globalThis, fs, setTimeout) {\n${source}\n}` };
    });
  },
};

/** Collects the licences of the code that is linked into the wasm, which ask to travel with it. */
export function writeNotices(path) {
  const modules = go(
    "list",
    "-deps",
    "-f",
    "{{with .Module}}{{if not .Main}}{{.Path}}\t{{.Dir}}{{end}}{{end}}",
    "./cmd/kvwasm",
  );
  const sources = new Set([`Go\t${go("env", "GOROOT")}`, ...modules.split("\n").filter(Boolean)]);
  const notices = [...sources].map((source) => {
    const [name, dir] = source.split("\t");
    const licence = readdirSync(dir).find((file) => file.startsWith("LICENSE"));
    // Some distributions move Go's licence out of GOROOT.
    return `${name}\n\n${licence ? readFileSync(join(dir, licence), "utf8") : "https://go.dev/LICENSE\n"}`;
  });
  writeFileSync(path, notices.join("\n----\n\n"));
}
