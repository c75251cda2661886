// Builds elements without markup, so keys and values are only ever text, and Trusted Types have nothing to object to.

type Child = Node | string;

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function button(id: string, label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return el("button", { id, type: "button", className, onclick }, label);
}

export function field(label: string, control: HTMLElement): HTMLLabelElement {
  return el("label", {}, el("span", {}, label), control);
}

export function row(...children: Child[]): HTMLDivElement {
  return el("div", { className: "row" }, ...children);
}

/** Hands JSON to the user, and says where it went. */
export async function deliver(name: string, json: string): Promise<string> {
  // Capacitor's WebViews ignore downloads.
  if ((window as { Capacitor?: { isNativePlatform(): boolean } }).Capacitor?.isNativePlatform()) {
    await navigator.clipboard.writeText(json);
    return "the clipboard";
  }
  const href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000); // The browser reads it later.
  return name;
}
