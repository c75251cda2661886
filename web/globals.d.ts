// What scripts/build.js supplies.

/** The version and hash of the wasm that this JavaScript was built with. */
declare const BUILD_ID: string;

declare module "go:glue" {
  /** Runs the Go toolchain's wasm_exec.js, which adds `Go` to `scope`. */
  export default function defineGo(scope: object, fs: object, setTimeout: unknown): void;
}

declare module "*.css" {
  const text: string;
  export default text;
}
