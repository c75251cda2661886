// The work that `drain()` waits for.
import { nextTask } from "../../web/wasm/next-task.js";

/** A response may never end, and its reader may have given up without saying so. */
const STREAMS_MS = 5000;

type WaitUntil = (work: unknown) => void;

export class Background {
  private readonly work = new Tally();
  private readonly streams = new Tally();
  /** What the Worker has handed to the `waitUntil` that it imports, which belongs to no one request. */
  private readonly unowned = new Tally();

  constructor(readonly onError: (error: unknown) => void = (error) => console.error(error)) {}

  /** Work whose failure its own caller hears of. */
  during<T>(work: Promise<T>): Promise<T> {
    return this.work.add(work);
  }

  /** The reading of a response's body. */
  whileReading<T>(reading: Promise<T>): Promise<T> {
    return this.streams.add(reading);
  }

  readonly waitUntil: WaitUntil = (work) => void this.extend(work);

  readonly waitUntilUnowned: WaitUntil = (work) => void this.unowned.add(this.extend(work));

  private extend(work: unknown): Promise<unknown> {
    return this.during(Promise.resolve(work).catch(this.onError));
  }

  /** Gives one request a `waitUntil` of its own, and a way to wait for all work that may be that request's. */
  follow(): { waitUntil: WaitUntil; done(): Promise<void> } {
    const own = new Tally();
    const { unowned } = this;
    const addedBefore = unowned.added;
    return {
      waitUntil: (work) => void own.add(this.extend(work)),
      async done() {
        await own.idle();
        if (unowned.added > addedBefore) await unowned.idle();
      },
    };
  }

  async drain(): Promise<void> {
    const { work, streams } = this;
    let patience: Promise<void> | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let waitsForStreams = true;
    while (work.isBusy || (waitsForStreams && streams.isBusy)) {
      await work.idle();
      if (waitsForStreams && streams.isBusy) {
        patience ??= new Promise<void>((resolve) => {
          timer = setTimeout(resolve, STREAMS_MS);
        }).then(() => {
          waitsForStreams = false;
        });
        await Promise.race([streams.idle(), patience]);
      }
      await nextTask(); // The caller of a request is about to read its response.
    }
    clearTimeout(timer);
  }
}

/** Counts promises that have not settled. A count costs a request less than a set would. */
class Tally {
  added = 0;
  private settled = 0;
  private readonly waiting: (() => void)[] = [];

  get isBusy(): boolean {
    return this.settled < this.added;
  }

  add<T>(promise: Promise<T>): Promise<T> {
    this.added++;
    promise.then(this.finish, this.finish);
    return promise;
  }

  private readonly finish = (): void => {
    if (++this.settled === this.added) for (const wake of this.waiting.splice(0)) wake();
  };

  async idle(): Promise<void> {
    while (this.isBusy) await new Promise<void>((wake) => this.waiting.push(wake));
  }
}
