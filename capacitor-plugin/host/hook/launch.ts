// The time between the pinning of the hook and the start of the first host, when a request has to wait.
import { isWrite } from "../../http/call.js";
import { isHTTP } from "../../http/url.js";
import { isAppOrigin } from "./lost-write.js";

/** An app that starts no host, or needs the answer before it does, is held up no longer than this. */
const LONGEST_MS = 3000;

/** A Web Worker's page may be busy for a while. One that has no hook never answers. */
const LONGEST_FOR_PARENT_MS = 10_000;

export class Launch {
  /** Until the app's modules have run or, in a Web Worker, until the page has said what it claims. */
  private loading: Stage | undefined;
  /** Until a host has started. */
  private starting: Stage | undefined;
  private hasParent = false;

  begin(hasParent: boolean, onEnd: () => void): void {
    if (!hasParent && !globalThis.document) return; // No host will come.
    this.hasParent = hasParent;
    this.loading = stage();
    this.starting = stage();
    setTimeout(
      () => {
        this.end();
        onEnd();
      },
      hasParent ? LONGEST_FOR_PARENT_MS : LONGEST_MS,
    );
    if (!hasParent) afterModules(() => this.endLoading());
  }

  endLoading(): void {
    this.loading?.end();
    this.loading = undefined;
  }

  end(): void {
    this.endLoading();
    this.starting?.end();
    this.starting = undefined;
  }

  get isOver(): boolean {
    return !this.starting;
  }

  /** A page's own reads never wait, as the store may need them to open. */
  get holdsReads(): boolean {
    return this.hasParent && !!this.loading;
  }

  holds(method: string, url: URL): boolean {
    return !!this.stageFor(method, url);
  }

  async wait(method: string, url: URL): Promise<void> {
    while (this.holds(method, url)) await this.stageFor(method, url)?.ended;
  }

  /** Nothing but the Worker takes a write at the app's own origin, so that one waits longest. */
  private stageFor(method: string, url: URL): Stage | undefined {
    const isOwn = isAppOrigin(url);
    if (isOwn && isWrite(method)) return this.starting;
    return (isOwn || isHTTP(url)) && (isWrite(method) || this.hasParent) ? this.loading : undefined;
  }
}

interface Stage {
  ended: Promise<void>;
  end(): void;
}

function stage(): Stage {
  let end = () => {};
  const ended = new Promise<void>((resolve) => {
    end = resolve;
  });
  return { ended, end };
}

function afterModules(callback: () => void): void {
  const later = () => setTimeout(callback);
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", later);
  else later();
}
