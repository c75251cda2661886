// Images and text tracks. The browser decides if and when to load, and which candidate. When it has loaded
// a placeholder, that event is kept from the app, and the Worker is asked for the URL that it stands for.
import { wrap, wrapGetter } from "../patch.js";
import type { Sources } from "./sources.js";
import { currentSrc, read } from "./unpatched.js";

export const LOAD_EVENTS = ["load", "error"];

export class Images {
  /** What each image last told the app of. Its blob may have been freed since. */
  private readonly shown = new WeakMap<Element, string>();
  private readonly followed = new WeakSet<Element>();

  constructor(private readonly sources: Sources) {}

  /** Returns whether the app may see the event. */
  passes(element: HTMLImageElement | HTMLTrackElement): boolean {
    const { sources } = this;
    const url = element instanceof HTMLImageElement ? currentSrc(element) : (read(element, "src") ?? "");
    if (!sources.isPlaceholder(url)) {
      this.shown.set(element, url);
      return true;
    }
    this.shown.delete(element);
    const source = sources.find(element, url);
    if (source && !sources.isLoading(source)) sources.load(source);
    return false;
  }

  /** The app has set the image's URL, maybe to the same as before. */
  reset(element: Element): void {
    this.followed.add(element);
    this.shown.delete(element);
  }

  private isWaiting(image: HTMLImageElement): boolean {
    const url = currentSrc(image);
    return this.shown.get(image) !== url && this.sources.isPlaceholder(url);
  }

  /** `complete` and `decode()` usually come straight after `src`, before the Worker has answered. */
  intercept(): void {
    const { prototype } = HTMLImageElement;
    const isOurs = (image: HTMLImageElement) => this.followed.has(image) || image.closest("picture") !== null;
    const untilLoaded = async (image: HTMLImageElement, decode: () => Promise<void>): Promise<void> => {
      try {
        await decode();
      } catch (error) {
        if (image.complete) throw error;
      }
      if (image.complete) return;
      await nextEvent(image);
      return untilLoaded(image, decode);
    };
    wrapGetter(prototype, "complete", (image, found) => !this.isWaiting(image) && found());
    for (const name of ["naturalWidth", "naturalHeight"]) {
      wrapGetter(prototype, name, (image, found) => (found() === 1 && this.isWaiting(image) ? 0 : found()));
    }
    wrapGetter(HTMLTrackElement.prototype, "readyState", (track, found) =>
      found() === track.LOADED && this.sources.isPlaceholder(read(track, "src") ?? "")
        ? track.LOADING
        : found(),
    );
    wrap(
      prototype,
      "decode",
      (found) =>
        function (this: HTMLImageElement) {
          return isOurs(this) ? untilLoaded(this, () => found.call(this)) : found.call(this);
        },
    );
  }
}

function nextEvent(image: HTMLImageElement): Promise<void> {
  return new Promise((resolve) => {
    const done = () => {
      for (const type of LOAD_EVENTS) image.removeEventListener(type, done);
      resolve();
    };
    for (const type of LOAD_EVENTS) image.addEventListener(type, done);
  });
}
