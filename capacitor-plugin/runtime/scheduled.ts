// A run of a Worker's `scheduled` handler.
import { ExecutionContext, type Worker } from "./worker.js";

class ScheduledController {
  readonly scheduledTime = Date.now();

  constructor(readonly cron: string) {}

  /** The device never retries by itself. */
  noRetry(): void {}
}

export async function runScheduled(
  worker: Worker | undefined,
  cron: string,
  env: object,
  waitUntil: (work: unknown) => void,
): Promise<void> {
  if (typeof cron !== "string")
    throw new TypeError(`scheduled needs a cron such as "0 3 * * *", not ${cron}.`);
  if (!worker) throw new TypeError("No route runs on the device, so the Worker's code is not in this app.");
  await new Promise((resolve, reject) => {
    const ctx = new ExecutionContext(waitUntil, reject);
    Promise.resolve(worker.scheduled(new ScheduledController(cron), env, ctx)).then(resolve, reject);
  });
}
