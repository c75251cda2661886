// Usage: node deployed.js [WRANGLER_FILE]
import { deploy } from "../../scripts/deploy.js";

console.log(await deploy(process.argv[2] ?? `${import.meta.dirname}/project/wrangler.jsonc`));
