// The blob: URLs that each element's attributes hold, and when they are freed.
import { blobOf } from "./alias.js";

export class Blobs {
  /** For each blob that holds an answer of the Worker's, its alias as an element reports it. */
  private readonly answers = new Map<string, string>();
  private readonly byElement = new WeakMap<Element, Owned>();
  private readonly all = new Set<Owned>();
  private readonly collected = new FinalizationRegistry<Owned>((owned) => {
    this.free(owned, () => true);
    this.all.delete(owned);
  });

  add(element: Element, attribute: string, blob: string): string {
    let owned = this.byElement.get(element);
    if (!owned) {
      owned = { element: new WeakRef(element), attributes: new Map(), wasInPage: element.isConnected };
      this.byElement.set(element, owned);
      this.all.add(owned);
      this.collected.register(element, owned);
    }
    owned.wasInPage = element.isConnected;
    owned.attributes.set(blob, attribute);
    return blob;
  }

  markAnswer(alias: string): void {
    this.answers.set(blobOf(alias), new URL(alias).href);
  }

  forgetAnswers(): void {
    this.answers.clear();
  }

  noteInPage(element: Element): void {
    const owned = this.byElement.get(element);
    if (owned) owned.wasInPage ||= element.isConnected;
  }

  isAnswer(alias: string): boolean {
    const answer = this.answers.get(blobOf(alias));
    return answer !== undefined && answer === new URL(alias).href;
  }

  /** Returns the blob that an attribute shows, which from now on is only a placeholder. */
  takeAsPlaceholder(element: Element, attribute: string): string | undefined {
    const owned = [...(this.byElement.get(element)?.attributes ?? [])];
    const [blob] = owned.find(([, name]) => name === attribute) ?? [];
    if (blob) this.answers.delete(blob);
    return blob;
  }

  /** Frees an attribute's blobs that its new value does not hold. */
  keepOnly(element: Element, attribute: string, value: string | null): void {
    const owned = this.byElement.get(element);
    if (owned) this.free(owned, (blob, name) => name === attribute && !value?.includes(blob));
  }

  /** An image that has loaded needs its blob no more, even if it comes back. A player goes on reading its own. */
  freeRemovedImages(): void {
    for (const owned of this.all) {
      const element = owned.element.deref();
      if (!element || element.isConnected === owned.wasInPage) continue;
      owned.wasInPage = element.isConnected;
      if (element.isConnected) continue;
      this.free(owned, (_, name) => element.localName === "img" || name === "srcset");
    }
  }

  private free({ attributes }: Owned, wanted: (blob: string, attribute: string) => boolean): void {
    for (const [blob, attribute] of attributes) {
      if (!wanted(blob, attribute)) continue;
      attributes.delete(blob);
      this.answers.delete(blob);
      URL.revokeObjectURL(blob);
    }
  }
}

interface Owned {
  /** Weak, so that the element can be collected. */
  element: WeakRef<Element>;
  /** Which attribute holds each blob. */
  attributes: Map<string, string>;
  wasInPage: boolean;
}
