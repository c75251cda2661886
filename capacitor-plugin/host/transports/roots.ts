import { shared } from "../hook/shared.js";
import { type Undo, wrap } from "./patch.js";

const noted = new WeakSet<ShadowRoot>();

/** Calls `visit` with the document and each shadow root, present or future, whose changes do not reach it. */
export function eachRoot(visit: (root: Document | ShadowRoot) => void): Undo {
  let active = true;
  const { closedRoots } = shared();
  visitWithin(document, visit);
  for (const reference of closedRoots) {
    const root = reference.deref();
    if (root) visitWithin(root, visit);
    else closedRoots.delete(reference);
  }
  const restore = wrap(
    Element.prototype,
    "attachShadow",
    (found) =>
      function (this: Element, init) {
        const root = found.call(this, init);
        if (!active) return root;
        if (root.mode === "closed" && !noted.has(root)) closedRoots.add(new WeakRef(root));
        noted.add(root);
        visit(root);
        return root;
      },
  );
  return () => {
    active = false;
    restore();
  };
}

function visitWithin(root: Document | ShadowRoot, visit: (root: Document | ShadowRoot) => void): void {
  visit(root);
  for (const { shadowRoot } of root.querySelectorAll("*")) if (shadowRoot) visitWithin(shadowRoot, visit);
}
