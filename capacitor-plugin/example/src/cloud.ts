// What needs the deployed Worker: shared notes in a remote KV, and a backup in R2.
import { api, getPage, type Note } from "./api";
import { card } from "./card";
import { attempt, find, say } from "./dom";

export async function setUpCloud(): Promise<void> {
  find("#backup").onclick = () => attempt(backUp);
  await showShared();
}

export async function share({ text }: Note): Promise<void> {
  await api("POST", "/shared", JSON.stringify({ text }));
  await showShared();
  say("Shared.");
}

async function showShared(): Promise<void> {
  const { notes } = await getPage("/shared");
  find("#shared").replaceChildren(...notes.map(card));
}

// The deployed Worker cannot see the device's KV, so the app brings the notes to it.
async function backUp(): Promise<void> {
  const notes: Note[] = [];
  let cursor: string | undefined;
  do {
    const page = await getPage("/notes", cursor);
    notes.push(...page.notes);
    cursor = page.cursor;
  } while (cursor);
  await api("PUT", "/backup", JSON.stringify(notes));
  say(`Backed up the text of ${notes.length} ${notes.length === 1 ? "note" : "notes"}.`);
}
