// The form for a new note. What is typed is kept as a draft, which the Worker lets expire.
import { api } from "./api";
import { attempt, find } from "./dom";
import { showNotes } from "./notes";

const form = find<HTMLFormElement>("#compose");
const text = find<HTMLTextAreaElement>("#text");
const picker = find<HTMLInputElement>("#photo");
const button = find<HTMLButtonElement>("#save");

export async function setUpComposer(): Promise<void> {
  const draft = await (await api("GET", "/draft")).text();
  text.value ||= draft;
  text.oninput = () => attempt(() => api("PUT", "/draft", text.value));
  picker.onchange = showPicked;
  form.onsubmit = async (event) => {
    event.preventDefault();
    button.disabled = true;
    await attempt(save);
    button.disabled = false;
  };
  button.disabled = false;
}

async function save(): Promise<void> {
  if (!text.value.trim()) throw new Error("A note needs some text.");
  const file = picker.files?.[0];
  const photo = file && (await (await api("POST", "/photos", file)).json()).id;
  await api("POST", "/notes", JSON.stringify({ text: text.value, photo }));
  form.reset();
  showPicked();
  await showNotes();
}

function showPicked(): void {
  find("#photo-name").textContent = picker.files?.[0]?.name ?? "Add a photo";
}
