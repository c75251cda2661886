// The work that `drain()` waits for.
import { nextTask } from "../../web/wasm/next-task.js";

export class Background {
  /** What the Worker has handed to `waitUntil`. */
  private readonly extended = new Set<Promise<unknown>>();
  /** Counts all work. A count costs a request less than a set would. */
  private busy = 0;
  private readonly waiting: (() => void)[] = [];

  constructor(readonly onError: (error: unknown) => void = (error) => console.error(error)) {}

  /** Work whose failure its own caller hears of. */
  during<T>(work: Promise<T>): Promise<T> {
    this.busy++;
    work.then(this.finish, this.finish);
    return work;
  }

  private readonly finish = (): void => {
    if (--this.busy === 0) for (const wake of this.waiting.splice(0)) wake();
  };

  readonly waitUntil = (work: unknown): void => {
    const task = Promise.resolve(work)
      .catch(this.onError)
      .finally(() => this.extended.delete(task));
    this.extended.add(this.during(task));
  };

  /** Returns a function that waits for the `waitUntil` work that has been added since this call. */
  mark(): () => Promise<void> {
    const earlier = new Set(this.extended);
    const added = () => [...this.extended].filter((task) => !earlier.has(task));
    return async () => {
      while (added().length > 0) await Promise.allSettled(added());
    };
  }

  async drain(): Promise<void> {
    while (this.busy > 0) {
      await new Promise<void>((wake) => this.waiting.push(wake));
      await nextTask(); // The reader of a body is about to ask for its next chunk.
    }
  }
}
