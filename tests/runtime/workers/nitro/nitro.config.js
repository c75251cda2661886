export default {
  preset: "cloudflare_module",
  compatibilityDate: "2026-12-17",
  serverDir: ".",
  cloudflare: {
    deployConfig: true,
    wrangler: { name: "nitro", kv_namespaces: [{ binding: "KV", id: "private-id" }] },
  },
};
