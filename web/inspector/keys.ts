// The first screen: usage, a page of keys, and import and export.
import type { KVListKey } from "../types.js";
import { button, deliver, el, field, row } from "./dom.js";
import { count, size, timeLeft } from "./format.js";
import type { Context, View } from "./view.js";

const PAGE = 50;

export function keysView(context: Context): View {
  const { kv, attempt } = context;
  /** The cursor of each page up to this one, and of the next. */
  let cursors: (string | null)[] = [null];
  let following: string | null = null;
  let shown: KVListKey[] = [];

  const usage = el("p", { id: "usage", className: "quiet" });
  const list = el("ul", { id: "keys" });
  const page = el("span", { id: "page", className: "quiet" });
  const previous = button("previous", "Previous", () => turnTo(cursors.slice(0, -1)));
  const next = button("next", "Next", () => turnTo([...cursors, following]));
  const prefix = el("input", {
    id: "prefix",
    type: "search",
    autocapitalize: "off",
    oninput: () => turnTo([null]),
  });

  function turnTo(pages: (string | null)[]): void {
    cursors = pages;
    void attempt(showPage);
  }

  async function showPage(): Promise<void> {
    const result = await kv.api.list({
      prefix: prefix.value,
      limit: PAGE,
      cursor: cursors[cursors.length - 1],
    });
    if (result.keys.length === 0 && cursors.length > 1) return turnTo(cursors.slice(0, -1));
    following = result.list_complete ? null : result.cursor;
    showKeys(result.keys);
    page.textContent = shown.length > 0 ? `Page ${cursors.length}` : "No keys";
    previous.disabled = cursors.length === 1;
    next.disabled = !following;
  }

  /** A live update must not take a row from under a finger, or the keyboard away. */
  function showKeys(keys: KVListKey[]): void {
    if (keys.length !== shown.length || keys.some((key, i) => key.name !== shown[i].name)) {
      const focused = shown[[...list.children].findIndex((item) => item.matches(":focus-within"))]?.name;
      list.replaceChildren(...keys.map(keyItem));
      list.querySelectorAll("button")[keys.findIndex((key) => key.name === focused)]?.focus();
    }
    shown = keys;
    showTimes();
  }

  function showTimes(): void {
    for (const [i, label] of list.querySelectorAll("small").entries())
      label.textContent = timeLeft(shown[i].expiration);
  }

  function keyItem({ name }: KVListKey): HTMLElement {
    const parts = [el("bdi", {}, name), el("small")];
    return el("li", {}, el("button", { type: "button", onclick: () => context.showKey(name) }, ...parts));
  }

  async function refresh(): Promise<void> {
    const { keys, valueBytes, storedBytes } = await kv.usage();
    usage.textContent = `${count(keys, "key")} · ${size(valueBytes)} of values · ${size(storedBytes)} stored`;
    await showPage();
  }

  function tick(): void {
    showTimes();
    if (shown.some(({ expiration = Infinity }) => expiration * 1000 <= Date.now())) void attempt(refresh);
  }

  const progress = el("progress", { id: "progress", hidden: true, ariaLabel: "Import" });
  const picker = el("input", { id: "file", type: "file", hidden: true, onchange: () => attempt(importFile) });

  async function importFile(): Promise<void> {
    const file = picker.files?.[0];
    if (!file) return;
    progress.removeAttribute("value");
    progress.hidden = false;
    try {
      const { written, expired } = await kv.import(file, {
        onProgress: ({ done, total }) => Object.assign(progress, { max: total, value: done }),
      });
      context.say(
        `Imported ${count(written, "key")}${expired ? `, and left out ${expired} that had expired` : ""}.`,
      );
    } finally {
      progress.hidden = true;
      picker.value = ""; // So that the same file can be picked again.
    }
  }

  async function exportFile(): Promise<void> {
    const entries = await kv.export({ prefix: prefix.value });
    const place = await deliver("kv-export.json", JSON.stringify(entries, null, 2));
    context.say(`Exported ${count(entries.length, "key")} to ${place}.`);
  }

  const actions = row(
    button("add", "Add key", () => context.edit(), "primary"),
    button("import", "Import", () => picker.click()),
    button("export", "Export", () => attempt(exportFile)),
  );
  const pager = el("nav", { className: "row pager", ariaLabel: "Pages" }, previous, page, next);
  const element = el("section", {}, usage, actions, picker, progress, field("Prefix", prefix), list, pager);
  return { element, start: usage, refresh, tick };
}
