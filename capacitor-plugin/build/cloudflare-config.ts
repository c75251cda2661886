// Reads a cloudflare.config.ts, as Cloudflare's Vite plugin does, and gives it the shape of a Wrangler file.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Unstable_Config } from "wrangler";

export interface Context {
  /** What the file's functions are told. */
  mode: string | undefined;
  watch(file: string): void;
}

export async function readCloudflareConfig(
  path: string,
  { mode, watch }: Context,
): Promise<Partial<Unstable_Config>> {
  if (existsSync(join(dirname(path), "wrangler.config.ts"))) {
    throw new Error(
      "the wrangler.config.ts beside it says how to build the Worker, and only Wrangler can read that. " +
        "Give `workerConfig` a wrangler.jsonc with the same settings.",
    );
  }
  const { convertToWranglerConfig, loadAndParseConfig } = await import("@cloudflare/config");
  const { config, dependencies } = await loadAndParseConfig(path, { mode, isPreview: false });
  for (const file of dependencies) watch(file);
  if (!config.worker) throw new Error("it has no `worker`.");
  return convertToWranglerConfig(config) as Partial<Unstable_Config>;
}
