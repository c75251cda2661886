// A URL that a script sets is caught before the browser sees it.
import { type Undo, undoAll, wrap, wrapSetter } from "../patch.js";
import { ALL_ATTRIBUTES, attributesOf } from "./attributes.js";
import { isUnpatched } from "./unpatched.js";

/** Returns what an attribute should hold in place of `value`. */
type Prepare = (element: Element, attribute: string, value: string | null) => string | null;

export function interceptScripts(prepare: Prepare): Undo {
  const types = [HTMLImageElement, HTMLSourceElement, HTMLMediaElement, HTMLVideoElement, HTMLTrackElement];
  return undoAll([
    ...types.flatMap(({ prototype }) => interceptAttributes(prototype, prepare)),
    wrap(globalThis, "Audio", (found) => new Proxy(found, { construct: newAudio })),
  ]);
}

function interceptAttributes(prototype: Element, prepare: Prepare): Undo[] {
  function prepared(element: Element, given: unknown, value: unknown): string {
    const name = `${given}`.toLowerCase();
    const isOurs = !isUnpatched() && isForPage(element) && attributesOf(element).includes(name);
    return (isOurs ? prepare(element, name, value === REMOVED ? null : `${value}`) : value) as string;
  }

  // Element's own are looked up late, as others patch them too.
  function setAttribute(this: Element, name: string, value: string) {
    Element.prototype.setAttribute.call(this, name, prepared(this, name, value));
  }
  function setAttributeNS(this: Element, namespace: string | null, name: string, value: string) {
    Element.prototype.setAttributeNS.call(
      this,
      namespace,
      name,
      namespace ? value : prepared(this, name, value),
    );
  }
  function removeAttribute(this: Element, name: string) {
    prepared(this, name, REMOVED);
    Element.prototype.removeAttribute.call(this, name);
  }
  return [
    ...ALL_ATTRIBUTES.map((name) =>
      wrapSetter(prototype, name, (element, value, found) => found(prepared(element, name, value))),
    ),
    wrap(prototype, "setAttribute", () => setAttribute),
    wrap(prototype, "setAttributeNS", () => setAttributeNS),
    wrap(prototype, "removeAttribute", () => removeAttribute),
  ];
}

const REMOVED = Symbol();

/**
 * The document where a sanitiser works is left alone. A clone of a template is not, although
 * it belongs to an empty document until it is inserted.
 */
function isForPage({ ownerDocument }: Element): boolean {
  return ownerDocument === document || !ownerDocument.documentElement;
}

function newAudio(target: typeof Audio, [url]: unknown[], newTarget: CallableFunction): HTMLAudioElement {
  const audio = Reflect.construct(target, [], newTarget);
  if (url !== undefined) audio.src = url;
  return audio;
}
