// Puts aliases in the place of the Worker's URLs: first of a placeholder, and then of the Worker's answer.
import type { Host } from "../../hook/hook.js";
import { alias, exactAlias, isAlias, unalias } from "./alias.js";
import { Answers } from "./answers.js";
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

/** When and how an answer takes the placeholder's place. */
interface Swapping {
  notBefore?: Promise<void>;
  around?(swap: () => void): void;
}

/** What is known of one attribute. */
interface Slot {
  /** What it held when it was last seen to, and under which host. */
  value: string | null;
  host: Host | undefined;
  since: number;
  load?: AbortController;
}

export class Sources {
  readonly blobs = new Blobs();
  private readonly answers = new Answers();
  private readonly slots = new WeakMap<Element, Record<string, Slot | undefined>>();
  private current: Host | undefined;

  /** `onAlias` hears of each attribute that is about to get a placeholder, or is found with an alias. */
  constructor(private readonly onAlias: (element: Element, attribute: string) => void) {}

  get host(): Host | undefined {
    return this.current;
  }

  set host(host: Host | undefined) {
    this.current = host;
    if (!host) return;
    // What the last host has answered may be another user's.
    this.answers.forget();
    this.blobs.forgetAnswers();
  }

  /** Returns what an attribute should hold when the app sets it to `written`. */
  prepare(element: Element, attribute: string, written: string | null): string | null {
    let value = written;
    // A data: URL may be megabytes long.
    if (written !== null && (attribute === "srcset" || !written.startsWith("data:"))) {
      const plain = unalias(written);
      value = mapURLs(attribute, plain, (url) =>
        this.claim(url) ? alias(this.placeholder(element, attribute), url) : url,
      );
      if (value !== plain) this.onAlias(element, attribute);
    }
    if (!hasAlias(value) && !this.slots.has(element)) return value;

    const slot = this.slotOf(element, attribute);
    // A player goes on with what it has until it loads again, whatever happens to a <source> or a removed src.
    const isPlayer = ["audio", "video"].includes(destinationOf(element, attribute));
    const goesOn = isPlayer && (element.localName === "source" || value === null);
    const isSameTrack = element.localName === "track" && value === slot.value;
    if (!goesOn && !isSameTrack) this.stop(element, attribute, value);
    Object.assign(slot, { value, host: this.host, since: this.answers.tick() });
    return value;
  }

  private slotOf(element: Element, attribute: string): Slot {
    const slots = this.slots.get(element) ?? {};
    this.slots.set(element, slots);
    slots[attribute] ??= { value: null, host: this.host, since: this.answers.tick() };
    return slots[attribute];
  }

  /** Ends an attribute's load, and frees the blobs that `value` does not hold. */
  private stop(element: Element, attribute: string, value: string | null): void {
    this.slots.get(element)?.[attribute]?.load?.abort();
    this.blobs.keepOnly(element, attribute, value);
  }

  private placeholder(element: Element, attribute: string): string {
    const destination = destinationOf(element, attribute);
    // Of a srcset's candidates, Chromium prefers one that it has loaded before.
    if (attribute === "srcset") return this.blobs.add(element, attribute, ownPlaceholder(destination));
    // The last picture stays until the next has come.
    const last = destination === "image" && this.blobs.takeAsPlaceholder(element, attribute);
    return last || sharedPlaceholder(destination);
  }

  /** Starts an attribute again from its placeholder. Returns whether it has one. */
  renew(element: Element, attribute: string): boolean {
    const actual = read(element, attribute);
    const value = this.prepare(element, attribute, actual);
    this.stop(element, attribute, value);
    if (value !== actual || hasAlias(value)) write(element, attribute, value as string);
    return hasAlias(value);
  }

  /** Sees to the URLs that got into an element by another way than a script's setting them. Returns whether it has any. */
  adopt(element: Element): boolean {
    return attributesOf(element).filter((attribute) => this.adoptAttribute(element, attribute)).length > 0;
  }

  private adoptAttribute(element: Element, attribute: string): boolean {
    repair(element, attribute);
    const actual = read(element, attribute);
    const slot = this.slots.get(element)?.[attribute];
    const isSeen = slot ? slot.value === actual && (!this.host || slot.host === this.host) : actual === null;
    if (isSeen) return hasAlias(actual);
    // A clone shows the same blob, as it would show the browser's cached copy.
    if (element.localName !== "img" || attribute !== "src" || !this.blobs.isAnswer(actual ?? "")) {
      return this.renew(element, attribute);
    }
    Object.assign(this.slotOf(element, attribute), { value: actual, host: this.host });
    this.onAlias(element, attribute);
    return true;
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
    const parent = element.localName === "img" ? element.closest("picture") : element;
    const sources = [...(parent?.children ?? [])].filter(({ localName }) => localName === "source");
    for (const holder of [...sources, element]) {
      for (const attribute of attributesOf(holder)) {
        const aliases = urlsIn(attribute, read(holder, attribute)).filter(isAlias);
        const alias = aliases.find((alias) => alias === url || new URL(alias).href === new URL(url).href);
        if (alias) return { element: holder, attribute, alias };
      }
    }
    return undefined;
  }

  isLoading({ element, attribute }: Source): boolean {
    return this.slots.get(element)?.[attribute]?.load?.signal.aborted === false;
  }

  /** Asks the Worker, and puts its answer in the placeholder's place if that is still there. */
  async load(source: Source, { notBefore, around = (swap) => swap() }: Swapping = {}): Promise<void> {
    const { element, attribute } = source;
    const slot = this.slotOf(element, attribute);
    slot.load = new AbortController();
    const { signal } = slot.load;
    const url = this.claim(unalias(source.alias));
    const destination = destinationOf(element, attribute);
    const answer = await (url &&
      this.answers.get(this.host as Host, { element, url, destination, since: slot.since, signal }));
    await notBefore;
    if (signal.aborted) return;
    slot.load = undefined;

    around(() => {
      const actual = read(element, attribute);
      if (!urlsIn(attribute, actual).includes(source.alias)) return;
      const url = answer ? this.aliasOf(answer, source) : unalias(source.alias);
      slot.value = mapURLs(attribute, actual as string, (old) => (old === source.alias ? url : old));
      write(element, attribute, slot.value);
      this.blobs.keepOnly(element, attribute, slot.value);
    });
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
}

const hasAlias = (value: string | null) => value !== null && unalias(value) !== value;

/** In markup that was saved under version 0.2, the URL is a dead blob's, and the written one is beside it. */
function repair(element: Element, attribute: string): void {
  const written = read(element, `data-kvwasm-${attribute}`);
  if (written === null) return;
  element.removeAttribute(`data-kvwasm-${attribute}`);
  write(element, attribute, written);
}
