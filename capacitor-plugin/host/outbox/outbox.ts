// A browser sends a beacon or a keepalive request even after its page has gone, but the local Worker goes with
// the page. So each is stored before its call returns, and removed once the Worker has finished with it.
import { discard } from "../../http/abort.js";
import { KEEPALIVE_BYTES } from "../../http/body.js";
import type { FetchCall, Responder } from "../../http/call.js";
import type { Background } from "../background.js";
import { type Entries, inLocalStorage, type Storages } from "../entries.js";
import { deliverOnce } from "./delivery.js";
import { holdLock, tryLock } from "./lock.js";
import { decode, encode } from "./record.js";

/** How long one stored request may hold up those after it, and the app's own. */
const REPLAY_MS = 2000;

export class Outbox {
  private readonly prefix: string;
  private entries = inLocalStorage;
  /** The names of the requests that this host is delivering. */
  private readonly busy = new Set<string>();
  private count = 0;
  private clears = 0;

  constructor(
    private readonly origin: string,
    private readonly background: Background,
  ) {
    this.prefix = `outbox:${origin}:`;
  }

  /** From now on, requests are stored in the namespace. */
  use({ current }: Storages): void {
    this.entries = current;
  }

  /** Throws, rather than rejects, if the request can be neither delivered nor stored. */
  send(call: FetchCall, deliver: Responder): Promise<Response> {
    const { body } = call;
    if (call.unloading) checkStorable(call);
    if (body === null || body instanceof Uint8Array) return this.storeAndDeliver(call, deliver);
    const reading = new Response(body).arrayBuffer();
    return reading.then((buffer) => this.storeAndDeliver({ ...call, body: new Uint8Array(buffer) }, deliver));
  }

  private async storeAndDeliver(call: FetchCall, deliver: Responder): Promise<Response> {
    const { entries, clears, background } = this;
    const name = this.newName();
    const storing = entries.put(name, encode(call));
    const settled = storing.catch((cause) => {
      const message = `${call.method} ${call.url.pathname} could not be stored for the next launch: ${cause}`;
      background.onError(new Error(message, { cause }));
    });
    const keep = this.claim(name, holdLock(name));
    const remove = () => settled.then(() => entries.delete(name)).finally(keep);

    // Were the page to end in the middle of the handler, the next launch would repeat that part.
    if (call.unloading || globalThis.document?.hidden) {
      await new Promise((resolve) => {
        setTimeout(resolve);
        storing.catch(resolve); // Then this is its only chance.
      });
    }
    if (this.clears === clears) return deliverOnce(call, deliver, { remove, keep }, background);
    await remove();
    throw new DOMException("kv.clear() has dropped the request.", "AbortError");
  }

  /** Names sort by age. */
  private newName(): string {
    const count = `${this.count++}`.padStart(9, "0");
    return `${this.prefix}${Date.now()}-${count}-${Math.random().toString(36).slice(2)}`;
  }

  /** Returns what lets another attempt have the request. */
  private claim(name: string, unlock: () => void): () => void {
    this.busy.add(name);
    return () => {
      this.busy.delete(name);
      unlock();
    };
  }

  /** Delivers what earlier launches and closed tabs have left, oldest first. It never rejects. */
  async replay({ current, earlier }: Storages, deliver: Responder): Promise<void> {
    const { onError } = this.background;
    const listings = [current, ...earlier].map(async (entries) =>
      (await entries.names(this.prefix)).map((name) => ({ entries, name })),
    );
    const found = await Promise.all(listings.map((listing) => listing.catch((error) => void onError(error))));
    const left = found.flatMap((listing) => listing ?? []).sort((a, b) => (a.name < b.name ? -1 : 1));
    for (const { entries, name } of left) {
      await atMost(REPLAY_MS, this.replayOne(entries, name, deliver).catch(onError));
    }
  }

  private async replayOne(entries: Entries, name: string, deliver: Responder): Promise<void> {
    const unlock = !this.busy.has(name) && (await tryLock(name));
    if (!unlock) return; // It is being delivered, here or in another tab.
    const keep = this.claim(name, unlock);
    const remove = () => entries.delete(name).finally(keep);
    let call: FetchCall;
    try {
      const text = await entries.get(name);
      if (text === null) return keep();
      call = decode(text, this.origin);
    } catch (error) {
      const isDamaged = error instanceof SyntaxError || (error as { code?: string })?.code === "ERR_DAMAGED";
      await (isDamaged ? remove() : keep());
      throw error;
    }
    discard((await deliverOnce(call, deliver, { remove, keep }, this.background)).body);
  }

  /** The namespace's own entries go by themselves. */
  async onClear(): Promise<void> {
    this.clears++;
    for (const name of await inLocalStorage.names(this.prefix)) await inLocalStorage.delete(name);
  }
}

function checkStorable({ method, url, body }: FetchCall): void {
  if (body === null || (body instanceof Uint8Array && body.length <= KEEPALIVE_BYTES)) return;
  throw new TypeError(
    `${method} ${url.pathname} cannot be kept while the page is unloaded. Its body must be at most 64 KiB, ` +
      "and a Blob must come from `new Blob`. Send it earlier, such as when it changes.",
  );
}

function atMost(ms: number, work: Promise<void>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    work.then(() => resolve(clearTimeout(timer)));
  });
}
