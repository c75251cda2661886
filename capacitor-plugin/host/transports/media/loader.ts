// Loads the Worker's URLs for media elements, and frees each blob when its element is done with it.
import { discard } from "../../../http/abort.js";
import { toCall } from "../../../http/call.js";
import type { Router } from "../../router.js";
import { attributesOf, mapURLs, read, write } from "./attributes.js";

/** Loading it fails, which gives the element its usual error event. */
const BROKEN = "data:,";

/** The attribute that keeps the app's value, so that a clone or saved markup can be loaded afresh. */
const originalOf = (attribute: string) => `data-kvwasm-${attribute}`;

/** What the app has asked one attribute of one element to show. */
interface Source {
  /** Weak, so that an element which never joins the page can be collected. */
  element: WeakRef<Element>;
  attribute: string;
  wanted: string;
  /** What the attribute really holds. */
  actual: string | null;
  /** Aborting it frees the blobs. There is none while the element is off the page. */
  blobs?: AbortController;
  loading?: Promise<void>;
  wasConnected: boolean;
}

export class MediaLoader {
  private readonly byElement = new WeakMap<Element, Map<string, Source>>();
  private readonly all = new Set<Source>();
  private readonly collected = new FinalizationRegistry<Source>((source) => this.free(source));

  constructor(
    private readonly router: Router,
    private readonly onError: (error: unknown) => void,
  ) {}

  wanted(element: Element, attribute: string): string | undefined {
    return this.byElement.get(element)?.get(attribute)?.wanted;
  }

  /** Gives an attribute a new value. Returns false if that is not the Worker's, and so is left to the caller. */
  set(element: Element, attribute: string, wanted: string): boolean {
    this.forget(element, attribute);
    if (!this.claimedIn(attribute, wanted).size) return false;

    const source: Source = {
      element: new WeakRef(element),
      attribute,
      wanted,
      actual: read(element, attribute),
      wasConnected: element.isConnected,
    };
    write(element, originalOf(attribute), wanted);
    this.byElement.set(element, (this.byElement.get(element) ?? new Map()).set(attribute, source));
    this.all.add(source);
    this.collected.register(element, source, source);
    this.start(source, element);
    return true;
  }

  /** Takes over the Worker's URLs that got into an element by another way than `set`. Returns whether it has any. */
  adopt(element: Element): boolean {
    for (const attribute of attributesOf(element)) {
      const actual = read(element, attribute);
      const source = this.byElement.get(element)?.get(attribute);
      if (source?.actual === actual) continue;
      if (source) this.forget(element, attribute);
      const wanted = read(element, originalOf(attribute)) ?? actual;
      if (wanted === null || !this.claimedIn(attribute, wanted).size) continue;
      write(element, attribute, null); // It stops the browser's own attempt.
      this.set(element, attribute, wanted);
    }
    return this.sourcesOf(element).length > 0;
  }

  forget(element: Element, attribute: string): void {
    const sources = this.byElement.get(element);
    const source = sources?.get(attribute);
    sources?.delete(attribute);
    if (source) this.free(source);
    write(element, originalOf(attribute), null);
  }

  isWaiting(element: Element): boolean {
    return this.sourcesOf(element).some((source) => source.loading);
  }

  /** Makes sure that an element is loaded, even off the page. Returns what it has to wait for. */
  load(element: Element): Promise<void>[] {
    this.adopt(element);
    return this.sourcesOf(element).flatMap((source) => {
      if (!source.blobs) this.start(source, element);
      return source.loading ?? [];
    });
  }

  /** Frees the blobs of elements that have left the page, and loads again for those that are back. */
  followPage(): void {
    for (const source of this.all) {
      const element = source.element.deref();
      if (!element || element.isConnected === source.wasConnected) continue;
      source.wasConnected = element.isConnected;
      if (element.isConnected) {
        if (!source.blobs) this.start(source, element);
      } else {
        source.blobs?.abort();
        source.blobs = source.loading = undefined;
      }
    }
  }

  dispose(): void {
    for (const source of this.all) {
      const element = source.element.deref();
      if (element) this.byElement.delete(element);
      this.free(source);
    }
  }

  private sourcesOf(element: Element): Source[] {
    return [...(this.byElement.get(element)?.values() ?? [])];
  }

  private free(source: Source): void {
    source.blobs?.abort();
    this.all.delete(source);
    this.collected.unregister(source);
  }

  private claimedIn(attribute: string, value: string): Map<string, URL> {
    const { router } = this;
    const claimed = new Map<string, URL>();
    if (attribute !== "srcset" && value.startsWith("data:")) return claimed; // It may be megabytes long.
    mapURLs(attribute, value, (text) => {
      const url = router.claimUnlessDirect("GET", text);
      // The app's own logo must not be looked for in the cloud.
      if (url && (!router.address.mayBeAppFile(url) || router.isLocal("GET", url))) claimed.set(text, url);
      return text;
    });
    return claimed;
  }

  private start(source: Source, element: Element): void {
    source.blobs = new AbortController();
    source.loading = this.show(source, element, source.blobs.signal).catch(this.onError);
  }

  private async show(source: Source, element: Element, signal: AbortSignal): Promise<void> {
    const { attribute, wanted } = source;
    await undefined; // The app may set `loading` after `src`.
    if (element.getAttribute("loading") === "lazy") await nearViewport(element, signal);
    const standIns = new Map<string, string>();
    const loads = [...this.claimedIn(attribute, wanted)].map(async ([text, url]) => {
      standIns.set(text, await this.fetchStandIn(text, url, signal));
    });
    await Promise.all(loads);
    if (signal.aborted) return;

    source.loading = undefined;
    source.actual = mapURLs(attribute, wanted, (text) => standIns.get(text) ?? text);
    write(element, attribute, source.actual);
    // A player looks at its <source> children only when it is told to.
    const player = element.localName === "source" && element.parentElement;
    if (player instanceof HTMLMediaElement && !player.readyState) player.load();
  }

  private async fetchStandIn(original: string, url: URL, signal: AbortSignal): Promise<string> {
    const mayBeAppFile = this.router.address.mayBeAppFile(url);
    try {
      const response = await this.router.respond(toCall(url, url, { signal }));
      if (response.ok && !(mayBeAppFile && response.headers.get("content-type")?.startsWith("text/html"))) {
        return objectURL(await response.blob(), signal) + url.hash; // Such as a video's #t=10.
      }
      discard(response.body);
    } catch (error) {
      if (!signal.aborted) this.onError(error);
    }
    return mayBeAppFile ? original : BROKEN;
  }
}

/** A blob: URL that lasts until `signal` is aborted. */
function objectURL(blob: Blob, signal: AbortSignal): string {
  if (signal.aborted) return BROKEN;
  const url = URL.createObjectURL(blob);
  signal.addEventListener("abort", () => URL.revokeObjectURL(url));
  return url;
}

function nearViewport(element: Element, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const done = () => {
      observer.disconnect();
      signal.removeEventListener("abort", done);
      resolve();
    };
    const observer = new IntersectionObserver((entries) => entries.some((e) => e.isIntersecting) && done(), {
      rootMargin: "100%",
    });
    observer.observe(element);
    signal.addEventListener("abort", done);
    if (signal.aborted) done();
  });
}
