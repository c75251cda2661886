// What the build defines for the code in this folder, which it adds to a Worker's own bundle.
// There, as in the Worker's code, `globalThis`, `Request` and the like are the Worker's.

declare const __scope: import("../scope.js").Scope;

/** Hands the host the Worker's default export. */
declare function __exportDefault(worker: object): void;

/** Whether the Worker's compatibility date and flags have workerd fill `process.env`. */
declare const __populateProcessEnv: boolean;

/** The names in `env` that are not vars or secrets. */
declare const __bindings: string[];

/** The version of Node that they have workerd claim. */
declare const __nodeVersion: string;

// These libraries are ports of Node's modules, and come without types.
declare module "readable-stream" {
  import stream = require("node:stream");
  export = stream;
}
declare module "path-browserify" {
  import path = require("node:path");
  export = path;
}
declare module "assert/build/internal/util/comparisons.js" {
  export function isDeepStrictEqual(a: unknown, b: unknown): boolean;
}
