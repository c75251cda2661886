export { kvContract } from "./kv-contract.js";
export { assertContract, type CaseReport, type Contract, runContract } from "./run.js";
export { kvTextContract } from "./text-contract.js";
