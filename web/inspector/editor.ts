// Adds a key, or edits one. What the user leaves alone is stored again exactly as it was.
import { button, el, field, row } from "./dom.js";
import { SHOWN_CHARACTERS, timeLeft } from "./format.js";
import { type Context, readKey, type StoredKey, type View } from "./view.js";

export function editorView(context: Context, record?: StoredKey): View {
  const { kv } = context;
  const typed = { spellcheck: false, autocapitalize: "off" };
  const editable = !record || (record.text !== undefined && record.text.length <= SHOWN_CHARACTERS);

  const key = el("input", {
    ...typed,
    id: "key",
    required: true,
    readOnly: !!record,
    value: record?.key ?? "",
  });
  const value = el("textarea", { ...typed, id: "value", rows: 8, disabled: !editable });
  if (editable) value.value = record?.text ?? "";
  else value.placeholder = "This value is binary or very long. It stays as it is.";

  const metadata = el("textarea", { ...typed, id: "metadata", rows: 3, placeholder: "none" });
  if (record && record.metadata !== null) metadata.value = JSON.stringify(record.metadata, null, 2);
  const untouched = { value: value.value, metadata: metadata.value }; // A textarea changes line endings.

  const expires = record?.expiration !== undefined;
  const ttl = el("input", { id: "ttl", type: "number", min: "0" });
  ttl.placeholder = expires ? `as it is: ${timeLeft(record?.expiration)}` : "never";

  function parsedMetadata(): unknown {
    try {
      return metadata.value.trim() ? JSON.parse(metadata.value) : undefined;
    } catch (error) {
      throw new Error(`The metadata is not JSON: ${(error as Error).message}`);
    }
  }

  async function save(): Promise<void> {
    const name = record?.key ?? key.value;
    // The app may have written since the editor opened, so what is left alone comes from the store as it is now.
    const now = await readKey(kv, name);
    if (!record && now) throw new Error("That key exists. Open it to edit it.");
    const base = now ?? record;
    const kept = base && value.value === untouched.value;
    // Unlike put, an import can keep an expiry that is under a minute away.
    const entry = {
      key: name,
      value: kept ? btoa(Array.from(base.bytes, (byte) => String.fromCharCode(byte)).join("")) : value.value,
      base64: kept,
      metadata: metadata.value === untouched.metadata ? base?.metadata : parsedMetadata(),
      ...(ttl.value === ""
        ? { expiration: base?.expiration }
        : { expiration_ttl: ttl.valueAsNumber || undefined }),
    };
    const { expired } = await kv.import([entry]).catch((error) => Promise.reject(error.cause ?? error));
    if (expired) throw new Error("The key has expired. Give it seconds to live, or 0 for never.");
    context.showKey(name);
    context.say("Saved.");
  }

  const leave = () => (record ? context.showKey(record.key) : context.showKeys());
  const element = el(
    "form",
    {
      onsubmit(event) {
        event.preventDefault();
        void context.attempt(save);
      },
    },
    field("Key", key),
    field("Value", value),
    field("Metadata, as JSON", metadata),
    field(`Seconds to live${expires ? " (0 for never)" : ""}`, ttl),
    row(
      button("cancel", "Cancel", leave, "lead"),
      el("button", { id: "save", className: "primary" }, "Save"),
    ),
  );
  return { element, start: record && editable ? value : key, leave };
}
