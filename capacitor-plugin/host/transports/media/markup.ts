// Media elements that the parser or a clone makes. By the time an observer runs, the browser has begun to load.
import type { Claims } from "../../claims.js";
import { type Undo, undoAll, wrap, wrapSetter } from "../patch.js";
import { MEDIA_TAG } from "./attributes.js";
import { isUnpatched, unpatched } from "./unpatched.js";

/** Gives aliases to the Worker's URLs in and below a node. Returns whether there are any. */
type Adopt = (node: Node) => boolean;

export function interceptMarkup(adopt: Adopt, claims: () => Claims | undefined): Undo {
  return undoAll([...interceptParsing(adopt, claims), ...interceptCloning(adopt)]);
}

const INSERT = {
  beforebegin: "before",
  afterbegin: "prepend",
  beforeend: "append",
  afterend: "after",
} as const;

/** Markup that may name the Worker is parsed where nothing loads. */
function interceptParsing(adopt: Adopt, claims: () => Claims | undefined): Undo[] {
  /** Returns the nodes that `markup` makes inside `parent`, or nothing if the browser may parse it. */
  function parseAside(parent: Node | null, markup: unknown): Node[] | undefined {
    const text = String(markup);
    // Aside, the content of a <noscript> would become elements.
    if (isUnpatched() || !claims()?.mayBeIn(text) || !MEDIA_TAG.test(text) || /<noscript/i.test(text)) return;
    const context = parent instanceof ShadowRoot ? parent.host : parent;
    if (!(context instanceof Element) || context.ownerDocument !== document) return;
    const aside = document.implementation
      .createHTMLDocument()
      .createElementNS(context.namespaceURI, context.localName);
    unpatched(() => Object.assign(aside, { innerHTML: markup }));
    if (!adopt(aside)) return;
    return [...aside.childNodes];
  }

  const interceptInnerHTML = (prototype: Element | ShadowRoot) =>
    wrapSetter(prototype, "innerHTML", (parent, markup, found) => {
      const nodes = parseAside(parent, markup);
      if (nodes) moveIn(nodes, () => parent.replaceChildren(...nodes));
      else found(markup);
    });
  return [
    interceptInnerHTML(Element.prototype),
    interceptInnerHTML(ShadowRoot.prototype),
    wrapSetter(Element.prototype, "outerHTML", (old, markup, found) => {
      const nodes = parseAside(old.parentNode, markup);
      if (nodes) moveIn(nodes, () => old.replaceWith(...nodes));
      else found(markup);
    }),
    wrap(
      Element.prototype,
      "insertAdjacentHTML",
      (found) =>
        function (this: Element, where, markup) {
          const insert = INSERT[String(where).toLowerCase() as InsertPosition];
          const isInside = insert === "prepend" || insert === "append";
          const nodes = insert && parseAside(isInside ? this : this.parentNode, markup);
          if (nodes) moveIn(nodes, () => this[insert](...nodes));
          else found.call(this, where, markup);
        },
    ),
  ];
}

/** Inserts nodes from another document, and does what parsing them in this one would have. */
function moveIn(nodes: Node[], insert: () => void): void {
  insert();
  for (const node of nodes) {
    if (!(node instanceof Element)) continue;
    customElements.upgrade(node);
    for (const element of [node, ...node.querySelectorAll("img, audio, video")])
      unpatched(() => start(element));
  }
}

/** WebKit does not look at a player's <source>s, nor load an image that is off the page. */
function start(element: Element): void {
  if (element instanceof HTMLMediaElement && element.networkState === element.NETWORK_EMPTY) element.load();
  if (!(element instanceof HTMLImageElement) || element.isConnected) return;
  for (const { name, value } of element.attributes)
    if (name.startsWith("src")) element.setAttribute(name, value);
}

/** A clone may never join the page, where the observer would find it. */
function interceptCloning(adopt: Adopt): Undo[] {
  const adopting = <Self, Args extends unknown[], Clone extends Node>(
    found: (this: Self, ...args: Args) => Clone,
  ) =>
    function (this: Self, ...args: Args) {
      const clone = found.apply(this, args);
      adopt(clone);
      return clone;
    };
  return [
    wrap(Node.prototype, "cloneNode", adopting),
    wrap(Range.prototype, "createContextualFragment", adopting),
    wrap(
      Document.prototype,
      "importNode",
      (found) =>
        function <Clone extends Node>(this: Document, node: Clone, deep?: boolean | ImportNodeOptions) {
          // WebKit loads an image as it copies it out of a template, so the original needs its alias too.
          if (this === document && node instanceof Node) adopt(node);
          const clone = found.call(this, node, deep) as Clone;
          adopt(clone);
          return clone;
        },
    ),
  ];
}
