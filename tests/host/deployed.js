import { deploy } from "../../scripts/deploy.js";

console.log(await deploy(`${import.meta.dirname}/project/wrangler.jsonc`));
