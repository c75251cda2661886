import type { KVHandle } from "../types.js";
import { detailView } from "./detail.js";
import { el } from "./dom.js";
import { editorView } from "./editor.js";
import { keysView } from "./keys.js";
import css from "./style.css";
import type { Context, View } from "./view.js";

/** Changes come in bursts, such as an import, and one refresh covers a burst. */
const REFRESH_DELAY_MS = 100;

/** `<kv-inspector>`: browses and edits the namespace of the handle in its `kv` property. */
export class KVInspector extends HTMLElement {
  #kv?: KVHandle;
  #view?: View;
  #stop?: () => void;
  readonly #screen = el("div");
  readonly #message = el("p", { id: "message" });

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    // A constructed sheet passes a strict CSP. Safari has them from 16.4.
    if (root.adoptedStyleSheets) {
      root.adoptedStyleSheets = [new CSSStyleSheet()];
      root.adoptedStyleSheets[0].replaceSync(css);
    } else {
      root.append(el("style", {}, css));
    }
    this.#message.setAttribute("role", "status");
    root.append(this.#message, this.#screen);
    this.#screen.onkeydown = (event) => void (event.key === "Escape" && this.#view?.leave?.());

    // A handle that was set before this class was defined hides the accessor.
    const early = Object.getOwnPropertyDescriptor(this, "kv");
    if (early && Reflect.deleteProperty(this, "kv")) this.#kv = early.value;
  }

  get kv(): KVHandle | undefined {
    return this.#kv;
  }

  set kv(kv: KVHandle | undefined) {
    this.#kv = kv;
    if (this.isConnected) this.connectedCallback();
  }

  connectedCallback(): void {
    this.disconnectedCallback();
    const kv = this.#kv;
    if (kv) void this.#attempt(() => this.#start(kv));
  }

  disconnectedCallback(): void {
    this.#stop?.();
    this.#stop = this.#view = undefined;
    this.#screen.replaceChildren();
    this.#say("");
  }

  async #start(kv: KVHandle): Promise<void> {
    const context: Context = {
      kv,
      showKeys: () => this.#show(keys),
      showKey: (key) => this.#show(detailView(context, key)),
      edit: (record) => this.#show(editorView(context, record)),
      say: (message) => this.#say(message),
      attempt: (action) => {
        this.#say("");
        return this.#attempt(action);
      },
    };
    const keys = keysView(context);

    let delay: number | undefined;
    const unwatch = kv.watch(() => {
      delay ??= window.setTimeout(() => {
        delay = undefined;
        this.#refresh();
      }, REFRESH_DELAY_MS);
    });
    const clock = window.setInterval(() => this.#view?.tick?.(), 1000);
    this.#stop = () => {
      unwatch();
      clearTimeout(delay);
      clearInterval(clock);
    };
    this.#show(keys, false);
  }

  #show(view: View, focus = true): void {
    this.#view = view;
    this.#say("");
    this.#screen.replaceChildren(view.element);
    if (view.start.tabIndex < 0) view.start.tabIndex = -1; // Lets a heading take the focus.
    if (focus) view.start.focus();
    this.#refresh();
  }

  #refresh(): void {
    void this.#attempt(async () => this.#view?.refresh?.());
  }

  async #attempt(action: () => Promise<unknown>): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.#say(error instanceof Error ? error.message : `${error}`, "error");
      this.#message.scrollIntoView({ block: "nearest" });
    }
  }

  #say(message: string, kind = ""): void {
    this.#message.textContent = message;
    this.#message.className = kind;
  }
}
