export { tracing } from "../../tracing.js";

export const { env, waitUntil } = __scope;

export class WorkerEntrypoint {
  constructor(
    readonly ctx: object,
    readonly env: object,
  ) {}
}

// Only the deployed Worker makes these, but the module that extends them has to load.
export class DurableObject {}
export class WorkflowEntrypoint {}
export class RpcTarget {}
