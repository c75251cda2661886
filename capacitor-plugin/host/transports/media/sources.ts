// Puts aliases in the place of the Worker's URLs: first of a placeholder, and then of the Worker's answer.
import { discard } from "../../../http/abort.js";
import { toCall } from "../../../http/call.js";
import type { Host } from "../../hook/hook.js";
import { alias, exactAlias, isAlias, unalias } from "./alias.js";
import { attributesOf, destinationOf, mapURLs, urlsIn } from "./attributes.js";
import { Blobs } from "./blobs.js";
import { ownPlaceholder, sharedPlaceholder } from "./placeholders.js";
import { read, write } from "./unpatched.js";

/** One URL in one attribute. */
export interface Source {
  element: Element;
  attribute: string;
  alias: string;
}

export class Sources {
  host: Host | undefined;
  readonly blobs = new Blobs();
  /** What each attribute held when it was last seen to. */
  private readonly seen = new WeakMap<Element, Record<string, string | null>>();
  private readonly loads = new WeakMap<Element, Record<string, AbortController | undefined>>();

  /** `onAlias` hears of each attribute that is about to get a placeholder, or is found with an alias. */
  constructor(private readonly onAlias: (element: Element, attribute: string) => void) {}

  /** Returns what an attribute should hold when the app sets it to `written`. */
  prepare(element: Element, attribute: string, written: string | null): string | null {
    this.loads.get(element)?.[attribute]?.abort();
    let value = written;
    // A data: URL may be megabytes long.
    if (written !== null && (attribute === "srcset" || !written.startsWith("data:"))) {
      value = mapURLs(attribute, unalias(written), (url) =>
        this.claim(url) ? alias(this.placeholder(element, attribute), url) : url,
      );
      if (value !== unalias(written)) this.onAlias(element, attribute);
    }
    if (value !== written || this.seen.has(element)) this.note(element, attribute, value);
    return value;
  }

  private placeholder(element: Element, attribute: string): string {
    const destination = destinationOf(element, attribute);
    // Of a srcset's candidates, Chromium prefers one that it has loaded before.
    if (attribute === "srcset") return this.blobs.add(element, attribute, ownPlaceholder(destination));
    // The last picture stays until the next has come.
    const last = destination === "image" && this.blobs.retire(element, attribute);
    return last || sharedPlaceholder(destination);
  }

  private note(element: Element, attribute: string, value: string | null): void {
    this.seen.set(element, { ...this.seen.get(element), [attribute]: value });
    this.blobs.keepOnly(element, attribute, value);
  }

  /** Sees to the URLs that got into an element by another way than a script's setting them. */
  adopt(element: Element, afresh = false): boolean {
    let hasAlias = false;
    for (const attribute of attributesOf(element)) {
      repair(element, attribute);
      const actual = read(element, attribute);
      const isSeen = (this.seen.get(element)?.[attribute] ?? null) === actual;
      const wasAlias = actual !== null && unalias(actual) !== actual;
      if (isSeen && !(afresh && wasAlias)) {
        hasAlias ||= wasAlias;
      } else if (wasAlias && !afresh && element.localName === "img" && attribute === "src") {
        // A clone shows the same blob, as it would show the browser's cached copy.
        this.note(element, attribute, actual);
        this.onAlias(element, attribute);
        hasAlias = true;
      } else {
        const value = this.prepare(element, attribute, actual);
        if (value !== actual || wasAlias) write(element, attribute, value as string);
        hasAlias ||= value !== null && unalias(value) !== value;
      }
    }
    return hasAlias;
  }

  private claim(written: string): URL | undefined {
    const claims = this.host?.claims;
    const url = claims?.claimUnlessDirect("GET", written);
    // The app's own logo must not be looked for in the cloud.
    return url && (!claims?.mayBeAppFile(url) || claims.isLocal("GET", url)) ? url : undefined;
  }

  isPlaceholder(url: string): boolean {
    return isAlias(url) && !this.blobs.isAnswer(url);
  }

  /** Finds where the browser took `url` from: the element's own attributes, or those of a <source>. */
  find(element: Element, url: string): Source | undefined {
    const parent = element.localName === "img" ? element.parentElement : element;
    const sources = [...(parent?.children ?? [])].filter(({ localName }) => localName === "source");
    for (const holder of [...sources, element]) {
      for (const attribute of attributesOf(holder)) {
        const aliases = urlsIn(attribute, read(holder, attribute)).filter(isAlias);
        const alias = aliases.find((alias) => new URL(alias).href === new URL(url).href);
        if (alias) return { element: holder, attribute, alias };
      }
    }
    return undefined;
  }

  isLoading({ element, attribute }: Source): boolean {
    return this.loads.get(element)?.[attribute]?.signal.aborted === false;
  }

  /**
   * Asks the Worker, and puts its answer in the placeholder's place, unless the app has moved on.
   * `around` may wrap that write.
   */
  async load(source: Source, around = (swap: () => void) => swap()): Promise<void> {
    const { element, attribute } = source;
    const load = new AbortController();
    this.loads.get(element)?.[attribute]?.abort();
    this.loads.set(element, { ...this.loads.get(element), [attribute]: load });
    const answer = await this.fetch(source, load.signal);
    if (load.signal.aborted) return;
    this.loads.set(element, { ...this.loads.get(element), [attribute]: undefined });

    const actual = read(element, attribute);
    if (!urlsIn(attribute, actual).includes(source.alias)) return;
    const url = answer ? this.aliasOf(answer, source) : unalias(source.alias);
    const value = mapURLs(attribute, actual as string, (old) => (old === source.alias ? url : old));
    around(() => write(element, attribute, value));
    this.note(element, attribute, value);
  }

  private aliasOf(answer: Blob, { element, attribute, alias: placeholder }: Source): string {
    const blob = this.blobs.add(element, attribute, URL.createObjectURL(answer));
    const written = unalias(placeholder);
    // A player would also take "&t=" in our fragment for a time.
    const isImage = destinationOf(element, attribute) === "image";
    const isExact = isImage ? answer.type.includes("svg") && written.includes("#") : /#|&t=/.test(written);
    const url = (isExact ? exactAlias : alias)(blob, written);
    this.blobs.markAnswer(url);
    return url;
  }

  /** Gives nothing if the URL is the browser's to load after all. An empty blob gives the element its error. */
  private async fetch({ element, attribute, alias }: Source, signal: AbortSignal): Promise<Blob | undefined> {
    const { host } = this;
    const url = this.claim(unalias(alias));
    if (!host || !url) return undefined;
    const destination = destinationOf(element, attribute);
    const mayBeAppFile = host.claims.mayBeAppFile(url);
    try {
      const { referrerPolicy } = element as { referrerPolicy?: ReferrerPolicy };
      const call = toCall(url, url, { signal, referrerPolicy });
      const response = await host.respond({ ...call, purpose: { destination, mode: modeOf(element) } });
      const isPage = response.headers.get("content-type")?.startsWith("text/html");
      // A browser shows an image whatever its status.
      if (mayBeAppFile ? response.ok && !isPage : response.ok || destination === "image") {
        return await response.blob();
      }
      discard(response.body);
    } catch (error) {
      if (!signal.aborted) host.onError(error);
    }
    return mayBeAppFile ? undefined : new Blob([]);
  }
}

function modeOf(element: Element): RequestMode {
  const { localName, parentElement } = element;
  const loader = localName === "source" || localName === "track" ? parentElement : element;
  if (loader?.hasAttribute("crossorigin")) return "cors";
  return localName === "track" ? "same-origin" : "no-cors";
}

/** In markup that was saved under version 0.2, the URL is a dead blob's, and the written one is beside it. */
function repair(element: Element, attribute: string): void {
  const written = read(element, `data-kvwasm-${attribute}`);
  if (written === null) return;
  element.removeAttribute(`data-kvwasm-${attribute}`);
  write(element, attribute, written);
}
