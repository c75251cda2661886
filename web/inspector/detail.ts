// One key: its value three ways, its metadata and its time left.
import { button, el, row } from "./dom.js";
import { asJSON, hexDump, shortened, size, timeLeft } from "./format.js";
import { type Context, readKey, type StoredKey, type View } from "./view.js";

const MODES = {
  Text: ({ text }: StoredKey) => (text === undefined ? undefined : shortened(text)),
  JSON: ({ text }: StoredKey) => shortened(asJSON(text) ?? "") || undefined,
  Bytes: ({ bytes }: StoredKey) => hexDump(bytes),
};
type Mode = keyof typeof MODES;

export function detailView(context: Context, key: string): View {
  let record: StoredKey | undefined;
  let chosen: Mode | undefined;

  const title = el("h2", { id: "key" }, el("bdi", {}, key));
  const facts = el("p", { id: "facts", className: "quiet" });
  const value = el("pre", { id: "value", tabIndex: 0 });
  const metadata = el("pre", { id: "metadata", tabIndex: 0 });
  const modes = (Object.keys(MODES) as Mode[]).map((mode) =>
    button(`as-${mode.toLowerCase()}`, mode, () => {
      chosen = mode;
      showValue();
    }),
  );
  const content = el("div", { className: "stack" }, row(...modes), value, el("h3", {}, "Metadata"), metadata);

  function showValue(): void {
    const stored = record;
    if (!stored) return;
    const forms = new Map((["JSON", "Text", "Bytes"] as const).map((mode) => [mode, MODES[mode](stored)]));
    const possible = [...forms.keys()].filter((mode) => forms.get(mode) !== undefined);
    const mode = possible.find((mode) => mode === chosen) ?? possible[0];
    value.textContent = forms.get(mode) ?? "";
    for (const tab of modes) {
      tab.disabled = !possible.includes(tab.textContent as Mode);
      tab.setAttribute("aria-pressed", `${tab.textContent === mode}`);
    }
  }

  function showFacts(): void {
    if (record)
      facts.textContent = `${size(record.bytes.length)} · ${timeLeft(record.expiration) || "never expires"}`;
  }

  async function refresh(): Promise<void> {
    try {
      record = await readKey(context.kv, key);
      facts.textContent = "This key is gone.";
    } catch (error) {
      record = undefined;
      facts.textContent = (error as Error).message; // A damaged key can still be deleted.
    }
    content.hidden = edit.disabled = !record;
    metadata.textContent = record?.metadata === null ? "none" : JSON.stringify(record?.metadata, null, 2);
    showFacts();
    showValue();
  }

  function tick(): void {
    if ((record?.expiration ?? Infinity) * 1000 <= Date.now()) void context.attempt(refresh);
    else showFacts();
  }

  function ask(asking: boolean): void {
    question.hidden = !asking;
    actions.hidden = asking;
    (asking ? keep : remove).focus();
  }

  async function deleteKey(): Promise<void> {
    await context.kv.api.delete(key);
    context.showKeys();
    context.say(`Deleted ${key}.`);
  }

  const edit = button("edit", "Edit", () => context.edit(record));
  const remove = button("delete", "Delete", () => ask(true), "danger");
  const keep = button("keep", "Keep", () => ask(false));
  const actions = row(button("back", "‹ Keys", context.showKeys, "lead"), edit, remove);
  const confirm = button("confirm", "Delete", () => context.attempt(deleteKey), "danger");
  // Keep takes the place of Delete, so that a double tap deletes nothing.
  const question = row(el("strong", { className: "lead" }, "Delete this key?"), confirm, keep);
  question.hidden = true;

  const element = el("section", {}, actions, question, title, facts, content);
  return {
    element,
    start: title,
    refresh,
    tick,
    leave: () => (question.hidden ? context.showKeys() : ask(false)),
  };
}
