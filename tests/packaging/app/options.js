export default {
  worker: "worker.js",
  workerConfig: "wrangler.toml",
  execution: "local",
  kvExecution: { KV: "local" },
};
