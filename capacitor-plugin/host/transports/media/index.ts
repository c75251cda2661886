// Images, audio, video and text tracks. alias.ts has the idea.
import type { Host } from "../../hook/hook.js";
import { shared } from "../../hook/shared.js";
import { type Undo, undoAll } from "../patch.js";
import { eachRoot } from "../roots.js";
import { ALL_ATTRIBUTES, MEDIA_SELECTOR } from "./attributes.js";
import { Images, LOAD_EVENTS } from "./images.js";
import { interceptMarkup } from "./markup.js";
import { isSilence } from "./placeholders.js";
import { PLAYER_EVENTS, Player } from "./player.js";
import { interceptPlayers } from "./players.js";
import { interceptReads } from "./reads.js";
import { interceptScripts } from "./scripts.js";
import { Sources } from "./sources.js";
import { read } from "./unpatched.js";

export function interceptMedia(host: Host): Undo {
  const page = shared();
  page.media ??= new Media();
  return page.media.attach(host);
}

/** A page has one, whichever host is running. Once it has made an alias, it stays for good. */
export class Media {
  private readonly sources = new Sources((element, attribute) => this.onAlias(element, attribute));
  private readonly images = new Images(this.sources);
  private readonly players = new WeakMap<Element, Player>();
  private readonly handled = new WeakSet<Event>();
  private uninstall: Undo | undefined;
  private isUsed = false;

  attach(host: Host): Undo {
    this.sources.host = host;
    this.uninstall ??= this.install();
    eachRoot((root) => this.adoptWithin(root))();
    return () => {
      this.sources.host = undefined;
      if (this.isUsed) return;
      this.uninstall?.();
      this.uninstall = undefined;
    };
  }

  private install(): Undo {
    const { sources } = this;
    const observer = new MutationObserver((records) => {
      for (const { type, target, addedNodes } of records) {
        if (type === "attributes") this.adopt(target as Element);
        for (const node of addedNodes) this.adoptWithin(node);
      }
      if (records.some(({ removedNodes }) => removedNodes.length > 0)) sources.blobs.freeRemovedImages();
    });
    const watched = { subtree: true, childList: true, attributeFilter: ALL_ATTRIBUTES };
    // Now, so as to come before the app's listeners further up. They stay, and are idle without an alias.
    this.listenTo(window);
    return undoAll([
      interceptScripts((element, attribute, value) => {
        if (attribute === "src" && value !== null) this.players.get(element)?.restart();
        return sources.prepare(element, attribute, value);
      }),
      interceptMarkup(
        (node) => this.adoptWithin(node),
        () => sources.host?.claims,
      ),
      eachRoot((root) => {
        observer.observe(root, watched);
        this.listenTo(root);
      }),
      () => observer.disconnect(),
    ]);
  }

  /** Returns whether any of the elements has one of the Worker's URLs. */
  private adoptWithin(node: Node): boolean {
    if (!("querySelectorAll" in node)) return false;
    const elements = [...(node as ParentNode).querySelectorAll(MEDIA_SELECTOR)];
    if (node instanceof Element) elements.push(node);
    return elements.filter((element) => this.adopt(element)).length > 0;
  }

  private adopt(element: Element): boolean {
    if (!this.sources.adopt(element)) return false;
    this.sources.blobs.noteInPage(element);
    this.loadPoster(element);
    if (element.localName === "source" && element.parentElement) this.listenTo(element.parentElement);
    return true;
  }

  /** An attribute is getting an alias. */
  private onAlias(element: Element, attribute: string): void {
    if (!this.isUsed) this.beginUse();
    this.images.reset(element);
    if (attribute === "poster") queueMicrotask(() => this.loadPoster(element));
    else if (element.localName !== "source") this.listenTo(element);
    // A script may give it its parent after its URL.
    else if (element.parentElement) this.listenTo(element.parentElement);
    else queueMicrotask(() => element.parentElement && this.listenTo(element.parentElement));
  }

  private beginUse(): void {
    this.isUsed = true;
    interceptReads();
    this.images.intercept();
    interceptPlayers((element) => {
      // It may have been given a <source> since the observer last ran.
      const isNew =
        !this.players.has(element) && [...element.children].some((child) => isSilence(read(child, "src")));
      if (isNew) this.listenTo(element);
      return this.players.get(element);
    });
  }

  private listenTo(target: EventTarget): void {
    const isPlayer = target instanceof HTMLMediaElement;
    if (isPlayer && !this.players.has(target)) this.players.set(target, new Player(target, this.sources));
    const types = target instanceof Element && !isPlayer ? LOAD_EVENTS : ["load", ...PLAYER_EVENTS];
    for (const type of types) target.addEventListener(type, this.onEvent, true);
  }

  private readonly onEvent = (event: Event): void => {
    if (!this.isUsed || !event.isTrusted || this.handled.has(event)) return;
    this.handled.add(event);
    if (!this.passes(event)) event.stopImmediatePropagation();
  };

  private passes(event: Event): boolean {
    const { target } = event;
    if (target instanceof HTMLImageElement || target instanceof HTMLTrackElement)
      return this.images.passes(target);
    const player = target instanceof HTMLSourceElement ? target.parentElement : target;
    return this.players.get(player as Element)?.passes(event) ?? true;
  }

  /** A poster has no events, and a browser loads it at once. */
  private loadPoster(element: Element): void {
    const alias = element.localName === "video" && read(element, "poster")?.trimStart();
    if (!alias || element.ownerDocument !== document || !this.sources.isPlaceholder(alias)) return;
    const source = { element, attribute: "poster", alias };
    if (!this.sources.isLoading(source)) this.sources.load(source);
  }
}
