// The time between the pinning of the hook and the start of the first host, when a request has to wait.
import { isWrite } from "../../http/call.js";
import { isHTTP } from "../../http/url.js";
import { isAppOrigin } from "./lost-write.js";

/** An app that starts no host, or needs the answer before it does, is held up no longer than this. */
const LONGEST_MS = 3000;

/** A Web Worker's page may be busy for a while. One that has no hook never answers. */
const LONGEST_FOR_PARENT_MS = 10_000;

export class Launch {
  /** A page's own reads never wait, as the store may need them to open. */
  private waiting: "nothing" | "writes" | "everything" = "nothing";
  private readonly woken: (() => void)[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** With a parent, everything waits until that has said what it claims. */
  begin(hasParent: boolean, onTimeout: () => void): void {
    if (!hasParent && !globalThis.document) return; // No host will come.
    this.waiting = hasParent ? "everything" : "writes";
    const giveUp = () => {
      this.end();
      onTimeout();
    };
    this.timer = setTimeout(giveUp, hasParent ? LONGEST_FOR_PARENT_MS : LONGEST_MS);
  }

  releaseReads(): void {
    if (this.waiting === "everything") this.release("writes");
  }

  end(): void {
    clearTimeout(this.timer);
    this.release("nothing");
  }

  private release(waiting: "nothing" | "writes"): void {
    this.waiting = waiting;
    for (const wake of this.woken.splice(0)) wake();
  }

  get isOver(): boolean {
    return this.waiting === "nothing";
  }

  get holdsReads(): boolean {
    return this.waiting === "everything";
  }

  holds(method: string, url: URL): boolean {
    return (isWrite(method) ? !this.isOver : this.holdsReads) && (isHTTP(url) || isAppOrigin(url));
  }

  async wait(method: string, url: URL): Promise<void> {
    while (this.holds(method, url)) await new Promise<void>((wake) => this.woken.push(wake));
  }
}
