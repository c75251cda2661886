// The list of notes on the device, a page at a time.
import { api, getPage, type Note } from "./api";
import { card } from "./card";
import { share } from "./cloud";
import { attempt, find } from "./dom";

/** Shows the first page, or adds the one that starts at `from`. */
export async function showNotes(from?: string): Promise<void> {
  const more = find("#more");
  more.hidden = true;
  const { notes, cursor } = await getPage("/notes", from);
  if (!from) find("#notes").replaceChildren();
  find("#notes").append(...notes.map(ownCard));
  more.hidden = !cursor;
  more.onclick = () => attempt(() => showNotes(cursor));
}

function ownCard(note: Note): HTMLElement {
  const item = card(note);
  find(".share", item).onclick = () => attempt(() => share(note));
  find(".delete", item).onclick = () =>
    attempt(() => api("DELETE", `/notes/${note.id}`).then(() => item.remove()));
  if (note.photo) attempt(() => showPhoto(find("img", item), `/photos/${note.photo}`));
  return item;
}

// An <img> does not load through fetch, so its src cannot name the Worker.
async function showPhoto(image: HTMLImageElement, path: string): Promise<void> {
  const response = await api("GET", path);
  image.src = URL.createObjectURL(await response.blob());
  image.onload = () => URL.revokeObjectURL(image.src);
  image.hidden = false;
}
