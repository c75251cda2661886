/** A namespace's Web Lock. Those came with iOS 15.4; before that an app has a single page. */
export class Lock {
  private release?: () => void;

  constructor(private readonly name: string) {}

  /** Resolves once the lock is held. It may never settle if `give` comes first. */
  take(): Promise<undefined> {
    const asking = new AbortController();
    return new Promise((granted, refused) => {
      const released = new Promise<void>((release) => {
        this.release = () => {
          asking.abort();
          release();
        };
      });
      if (!navigator.locks) return granted(undefined);
      navigator.locks
        .request(this.name, { signal: asking.signal }, () => {
          granted(undefined);
          return released;
        })
        .catch(refused);
    });
  }

  /** Lets go of it, or stops asking. */
  give(): void {
    this.release?.();
  }
}
