import type { Note } from "./api";
import { find } from "./dom";

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function card(note: Note): HTMLElement {
  const item = find("li", find<HTMLTemplateElement>("#note").content).cloneNode(true) as HTMLElement;
  find("p", item).textContent = note.text;
  find("time", item).textContent = when.format(note.created);
  return item;
}
