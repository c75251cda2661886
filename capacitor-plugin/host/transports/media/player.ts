// One <audio> or <video>. It starts on a placeholder as it would on the real thing, so the first events and the
// choice of a <source> are the browser's own. Then it is made to look as if it were waiting for the network.
// When the Worker has answered it loads again, and the events that repeat are kept from the app.
import { isSilence } from "./placeholders.js";
import type { Sources } from "./sources.js";
import { currentSrc, read, unpatched } from "./unpatched.js";

/** These tell of what the app did, and not of what is being loaded. */
const CAUSED_BY_APP = ["abort", "emptied", "loadstart", "volumechange", "ratechange"];

export const PLAYER_EVENTS = [
  ...CAUSED_BY_APP,
  ..."play waiting playing pause ended error progress suspend stalled durationchange resize".split(" "),
  ..."loadedmetadata loadeddata canplay canplaythrough timeupdate seeking seeked".split(" "),
];

const AUTOPLAY_MS = 100;

/** A browser may decide not to load the placeholder at all. */
const OPENING_MS = 250;

/** What has happened since the app last made the element load. */
class Attempt {
  /** What the app has asked for, if anything. */
  wish: "play" | "pause" | undefined;
  startTime: number | undefined;
  playbackRate: number | undefined;
  /** The last that the app has heard is "play", and not "pause". */
  saidPlay = false;
  /** Nothing has been asked for, because of preload="none". */
  isDeferred = false;
  isSwapping = false;
  playedInPage = false;
  /** The browser has read the placeholder's header, or has failed to. */
  hasOpened = false;
  onOpened: (() => void) | undefined;
  readonly failedSources = new WeakSet<Element>();

  constructor(readonly ignoresPreload = false) {}

  /** GStreamer, under WebKit on Linux, can freeze the page if a load is ended while it is finding the file's type. */
  async opened(): Promise<void> {
    if (this.hasOpened) return;
    await new Promise<void>((resolve) => {
      this.onOpened = resolve;
      setTimeout(resolve, OPENING_MS);
    });
  }
}

export class Player {
  attempt = new Attempt();

  private hasStarted: boolean;
  private readonly plays: { resolve(): void; reject(error: unknown): void }[] = [];

  constructor(
    private readonly element: HTMLMediaElement,
    private readonly sources: Sources,
  ) {
    this.hasStarted = unpatched(() => element.readyState > 0);
  }

  private get children(): Element[] {
    return [...this.element.children].filter(({ localName }) => localName === "source");
  }

  /** Whether the Worker has yet to answer for what the element is loading, or is about to. */
  get isWaiting(): boolean {
    const { element } = this;
    if (this.attempt.isSwapping) return true;
    if (element.srcObject) return false;
    const own = read(element, "src");
    if (own !== null) return isSilence(own);
    const state = unpatched(() => element.networkState);
    const isChosen = state === element.NETWORK_IDLE || state === element.NETWORK_LOADING;
    if (isChosen && currentSrc(element)) return isSilence(currentSrc(element));
    return this.children.some((child) => isSilence(read(child, "src")));
  }

  /** The app has set `src`. */
  restart(): void {
    this.rejectPlays("a new load request");
    this.attempt = new Attempt();
  }

  /** The app has called `load()`, so the Worker is asked again. */
  load(load: () => void): void {
    this.rejectPlays("a new load request");
    this.attempt = new Attempt(true);
    for (const child of this.children) this.sources.renew(child, "src");
    if (!this.sources.renew(this.element, "src")) load();
  }

  play(started: Promise<void>): Promise<void> {
    const { attempt, plays } = this;
    attempt.wish = "play";
    attempt.playedInPage = this.element.isConnected;
    this.resume();
    return new Promise((resolve, reject) => {
      const play = { resolve, reject };
      plays.push(play);
      const isOver = () => !this.isWaiting && plays.includes(play);
      started.then(
        () => isOver() && resolve(),
        (error) => {
          if (error.name === "NotAllowedError") attempt.wish = undefined;
          if (attempt.wish !== "play" || isOver()) reject(error);
        },
      );
    });
  }

  pause(): void {
    this.attempt.wish = "pause";
    this.rejectPlays("a call to pause()");
  }

  /** The placeholder keeps its own rate, as WebKit on Linux pauses to change it, which looks like the user's pause. */
  setRate(rate: number): void {
    this.attempt.playbackRate = rate;
    setTimeout(() => this.element.dispatchEvent(new Event("ratechange")));
  }

  private rejectPlays(cause: string): void {
    const message = `The play() request was interrupted by ${cause}.`;
    for (const { reject } of this.plays.splice(0)) reject(new DOMException(message, "AbortError"));
  }

  /** Returns whether the app may see the event, which is the element's or that of one of its <source>s. */
  passes({ type, target }: Event): boolean {
    if (target !== this.element) return this.passesFromSource(target as Element);
    const { attempt } = this;
    this.hasStarted ||= type === "loadstart";
    let passes = true;
    if (attempt.isSwapping) passes = this.passesWhileSwapping(type);
    else if (this.isWaiting) passes = this.passesWhileWaiting(type);
    else if (type === "canplay" && this.element.autoplay)
      setTimeout(() => this.autoplay(attempt), AUTOPLAY_MS);
    if (passes && (type === "play" || type === "pause")) attempt.saidPlay = type === "play";
    return passes;
  }

  private passesWhileSwapping(type: string): boolean {
    const { attempt } = this;
    attempt.isSwapping = type !== "loadstart";
    return type === "volumechange" || (type === attempt.wish && attempt.saidPlay === (type === "pause"));
  }

  private passesWhileWaiting(type: string): boolean {
    const { element, attempt } = this;
    switch (type) {
      case "play":
        if (element.autoplay && attempt.wish !== "play") return false; // The real thing will play by itself.
        attempt.wish = "play";
        this.resume();
        return !attempt.saidPlay;
      case "pause":
        if (unpatched(() => element.ended) || !attempt.saidPlay) return false;
        this.pause();
        return true;
      case "ended":
        // While the placeholder plays, the browser itself tells of a pause.
        if (attempt.wish === "play") unpatched(() => element.play()).catch(() => {});
        return false;
      case "waiting":
        return attempt.wish === "play" && unpatched(() => element.readyState === element.HAVE_NOTHING);
      case "abort":
      case "emptied":
        return this.hasStarted; // Giving parsed markup its alias starts the element a second time.
      case "loadstart":
        this.ask();
        break;
      case "loadedmetadata":
      case "error":
        attempt.hasOpened = true;
        attempt.onOpened?.();
        this.ask();
    }
    return CAUSED_BY_APP.includes(type);
  }

  /** WebKitGTK never finds that it has enough of a blob, and so never starts it. */
  private autoplay(attempt: Attempt): void {
    const { element } = this;
    const isStuck = element.paused && !attempt.saidPlay && element.readyState < element.HAVE_ENOUGH_DATA;
    if (isStuck && attempt === this.attempt && !attempt.wish && currentSrc(element).startsWith("blob:")) {
      element.play().catch(() => {});
    }
  }

  /** Loading again tries each <source> again. */
  private passesFromSource(source: Element): boolean {
    const { failedSources } = this.attempt;
    if (isSilence(read(source, "src")) || failedSources.has(source)) return false;
    failedSources.add(source);
    return true;
  }

  /** Goes on with a load that was put off, if the reason has gone. */
  resume(): void {
    if (this.attempt.isDeferred) this.ask();
  }

  private ask(): void {
    const { element, sources, attempt } = this;
    const source = sources.find(element, currentSrc(element) || "about:blank");
    if (!source || sources.isLoading(source)) return;
    const isWanted = attempt.wish === "play" || attempt.ignoresPreload || element.autoplay;
    attempt.isDeferred = element.preload === "none" && !isWanted;
    if (attempt.isDeferred) return;
    sources.load(source, {
      notBefore: attempt.opened(),
      around: (swap) => attempt === this.attempt && unpatched(() => this.loadAgain(swap)),
    });
  }

  private loadAgain(swap: () => void): void {
    const { element, attempt } = this;
    const playbackRate = attempt.playbackRate ?? element.playbackRate;
    // The browser may not have paused it for that, as the placeholder is not always playing.
    if (attempt.playedInPage && !element.isConnected) this.pause();
    attempt.isSwapping = true;
    attempt.hasOpened = false; // Another <source> may be tried next.
    swap();
    element.load();
    element.playbackRate = playbackRate;
    attempt.playbackRate = undefined;
    if (attempt.startTime !== undefined) element.currentTime = attempt.startTime;
    if (attempt.wish === "pause") this.stayPaused();
    if (attempt.wish !== "play") return;

    const plays = this.plays.splice(0);
    const played = this.play(element.play());
    for (const { resolve, reject } of plays) played.then(resolve, reject);
    played.catch(() => {}); // Without a caller, it was the element's own button.
  }

  /** Loading turns autoplay on again, and drops an event that was still queued. */
  private stayPaused(): void {
    const { element, attempt } = this;
    element.pause();
    if (attempt.saidPlay) queueMicrotask(() => element.dispatchEvent(new Event("pause")));
    attempt.saidPlay = false;
  }
}
