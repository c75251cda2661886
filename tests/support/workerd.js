import { Miniflare } from "miniflare";

/** Runs a Worker's module on real workerd, on loopback, with a KV namespace for each of `names`. */
export function startWorkerd(contents, names, options) {
  const config = {
    name: "test",
    compatibilityDate: "2026-12-17",
    manifest: { mainModule: "worker.js", modules: { "worker.js": { type: "esm", contents } } },
    env: Object.fromEntries(names.map((id) => [id, { type: "kv", id }])),
  };
  return new Miniflare({ workers: [{ config }], cf: false, host: "127.0.0.1", ...options });
}
