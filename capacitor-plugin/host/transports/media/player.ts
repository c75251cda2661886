// One <audio> or <video>. It starts on a placeholder as it would on the real thing, so the first events and the
// choice of a <source> are the browser's own. Then it is made to look as if it were waiting for the network.
// When the Worker has answered it loads again, and the events that repeat are kept from the app.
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

export class Player {
  /** What the app asked for while it was waiting. */
  wantsPlay = false;
  startTime: number | undefined;
  /** Nothing has been asked for, because of preload="none". */
  isDeferred = false;

  private hasStarted: boolean;
  /** The last that the app has heard is "play", and not "pause". */
  private saidPlay = false;
  private owesAutoplay = false;
  private mustLoad = false;
  private isSwapping = false;
  private plays: { resolve(): void; reject(error: unknown): void }[] = [];
  private readonly failedSources = new WeakSet<EventTarget>();

  constructor(
    private readonly element: HTMLMediaElement,
    private readonly sources: Sources,
  ) {
    this.hasStarted = unpatched(() => element.readyState > 0);
  }

  /** Whether the Worker has yet to answer for what the element is loading, or is about to. */
  get isWaiting(): boolean {
    const { element, sources } = this;
    if (this.isSwapping) return true;
    if (element.srcObject) return false;
    const own = read(element, "src");
    if (own !== null) return sources.isPlaceholder(own.trim());
    const isChosen = unpatched(
      () => element.networkState !== element.NETWORK_NO_SOURCE && element.currentSrc,
    );
    if (isChosen) return sources.isPlaceholder(currentSrc(element));
    return [...element.children].some(
      (child) => child.localName === "source" && sources.isPlaceholder(read(child, "src")?.trim() ?? ""),
    );
  }

  /** The app has given it another source, or has called `load()`. */
  restart(mustLoad: boolean): void {
    this.settle("The play() request was interrupted by a new load request.");
    this.mustLoad = mustLoad;
    this.isSwapping = this.isDeferred = this.saidPlay = false;
    this.startTime = undefined;
  }

  play(started: Promise<void>): Promise<void> {
    this.wantsPlay = true;
    this.resume();
    return new Promise((resolve, reject) => {
      const play = { resolve, reject };
      this.plays.push(play);
      const isOver = () => !this.isWaiting && this.plays.includes(play);
      started.then(
        () => isOver() && resolve(),
        (error) => {
          if (error.name === "NotAllowedError") this.wantsPlay = false;
          if (!this.wantsPlay || isOver()) reject(error);
        },
      );
    });
  }

  pause(): void {
    this.settle("The play() request was interrupted by a call to pause().");
  }

  private settle(why: string): void {
    this.wantsPlay = this.owesAutoplay = false;
    for (const { reject } of this.plays.splice(0)) reject(new DOMException(why, "AbortError"));
  }

  /** Returns whether the app may see the event, which is the element's or that of one of its <source>s. */
  passes({ type, target }: Event): boolean {
    if (target !== this.element) return this.passesFromSource(target as Element);
    const passes = this.isSwapping ? this.passesWhileSwapping(type) : this.passesOwn(type);
    if (passes && (type === "play" || type === "pause")) this.saidPlay = type === "play";
    return passes;
  }

  private passesWhileSwapping(type: string): boolean {
    this.isSwapping = type !== "loadstart";
    const isNews = this.wantsPlay !== this.saidPlay && type === (this.wantsPlay ? "play" : "pause");
    return isNews || type === "volumechange";
  }

  private passesOwn(type: string): boolean {
    const { element } = this;
    this.hasStarted ||= type === "loadstart";
    if (!this.isWaiting) {
      if (type === "canplay" && this.owesAutoplay) setTimeout(() => this.autoplay(), AUTOPLAY_MS);
      return true;
    }
    // Giving parsed markup its alias has started the element a second time.
    if (!this.hasStarted && (type === "abort" || type === "emptied")) return false;

    if (type === "play") {
      if (element.autoplay && !this.wantsPlay) return false; // The real thing will play by itself.
      this.wantsPlay = true;
      this.resume();
      return true;
    }
    if (type === "pause") {
      if (unpatched(() => element.ended)) return false;
      this.pause();
      return true;
    }
    if (type === "loadstart" || type === "loadedmetadata" || type === "error") this.ask();
    if (type === "waiting") return this.wantsPlay;
    return CAUSED_BY_APP.includes(type);
  }

  /** WebKitGTK never finds that it has enough of a blob, and so never starts it. */
  private autoplay(): void {
    const { element } = this;
    const isStuck = this.owesAutoplay && element.paused && element.readyState < element.HAVE_ENOUGH_DATA;
    this.owesAutoplay = false;
    if (isStuck) element.play().catch(() => {});
  }

  /** Loading again tries each <source> again. */
  private passesFromSource(source: Element): boolean {
    const url = read(source, "src")?.trim() ?? "";
    if (this.sources.isPlaceholder(url) || this.failedSources.has(source)) return false;
    if (this.isWaiting || url.startsWith("blob:")) this.failedSources.add(source);
    return true;
  }

  /** Goes on with a load that was put off, if the reason has gone. */
  resume(): void {
    if (this.isDeferred) this.ask();
  }

  private ask(): void {
    const { element, sources } = this;
    const source = sources.find(element, currentSrc(element) || "about:blank");
    if (!source || sources.isLoading(source)) return;
    this.isDeferred = element.preload === "none" && !(this.wantsPlay || this.mustLoad || element.autoplay);
    if (!this.isDeferred) sources.load(source, (swap) => unpatched(() => this.loadAgain(swap)));
  }

  private loadAgain(swap: () => void): void {
    const { element, startTime } = this;
    const { playbackRate } = element;
    this.isSwapping = true;
    this.owesAutoplay = element.autoplay;
    swap();
    element.load();
    element.playbackRate = playbackRate;
    if (startTime !== undefined) element.currentTime = startTime;
    if (!this.wantsPlay) {
      // Loading drops an event that is still queued, and a placeholder that has ended gives none.
      if (this.saidPlay) queueMicrotask(() => element.dispatchEvent(new Event("pause")));
      this.saidPlay = false;
      return;
    }

    const plays = this.plays.splice(0);
    const played = this.play(element.play());
    for (const { resolve, reject } of plays) played.then(resolve, reject);
    played.catch(() => {}); // Without a caller, it was the element's own button.
  }
}
