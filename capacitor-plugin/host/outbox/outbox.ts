// A browser sends a beacon or a keepalive request even after its page has gone, but the local Worker goes with
// the page. So each is stored before its call returns, and removed once the Worker has finished with it.
import { discard } from "../../http/abort.js";
import { type Bytes, plainBody } from "../../http/body.js";
import type { FetchCall, Responder } from "../../http/call.js";
import type { Background } from "../background.js";
import { type Entries, inLocalStorage, type Storages } from "../entries.js";
import { KEEPALIVE_BYTES } from "./blobs.js";
import { holdLock, tryLock } from "./lock.js";
import { bytesOf, decode, encode } from "./record.js";

/** How long one stored request may hold up those after it, and the app's own. */
const REPLAY_MS = 2000;

export class Outbox {
  private readonly prefix: string;
  private entries = inLocalStorage;
  /** The names of the requests that this host is delivering. */
  private readonly own = new Set<string>();
  private count = 0;
  private clears = 0;

  /** `starting` rejects if the Worker cannot run. */
  constructor(
    private readonly origin: string,
    private readonly starting: Promise<unknown>,
    private readonly background: Background,
  ) {
    this.prefix = `outbox:${origin}:`;
  }

  /** From now on, requests are stored in the namespace. */
  use({ current }: Storages): void {
    this.entries = current;
  }

  /** Throws, rather than rejects, if the request can be neither delivered nor stored. */
  send(given: FetchCall, deliver: Responder): Promise<Response> {
    const { headers, body } = plainBody(given);
    const bytes = bytesOf(body);
    const isUnloading = globalThis.event?.type === "pagehide";
    if (isUnloading) checkStorable(given, bytes);

    const mayEnd = isUnloading || globalThis.document?.hidden;
    const store = (body: Bytes | null) => this.storeAndDeliver({ ...given, headers, body }, mayEnd, deliver);
    return bytes instanceof Promise ? bytes.then(store) : store(bytes);
  }

  private async storeAndDeliver(call: FetchCall, mayEnd: boolean, deliver: Responder): Promise<Response> {
    const { entries, clears } = this;
    const name = this.newName();
    const storing = entries.put(name, encode(call));
    const stored = storing.catch((cause) => {
      const message = `${call.method} ${call.url.pathname} could not be stored for the next launch: ${cause}`;
      this.background.onError(new Error(message, { cause }));
    });
    this.own.add(name);
    const release = holdLock(name);

    // Were the page to end in the middle of the handler, the next launch would repeat that part.
    if (mayEnd) {
      await new Promise((resolve) => {
        setTimeout(resolve);
        storing.catch(resolve); // Then this is its only chance.
      });
    }
    await this.starting.catch((error) => {
      release(); // It stays for a launch at which the Worker does start.
      throw error;
    });
    return this.deliverThenRemove(
      async () => {
        if (this.clears === clears) return deliver(call);
        throw new DOMException("kv.clear() has dropped the request.", "AbortError");
      },
      async () => {
        await stored;
        await entries.delete(name).finally(release);
        this.own.delete(name);
      },
    );
  }

  /** Names sort by age. */
  private newName(): string {
    const count = `${this.count++}`.padStart(9, "0");
    return `${this.prefix}${Date.now()}-${count}-${Math.random().toString(36).slice(2)}`;
  }

  /** The request is done with once the Worker has answered, and has finished what it handed to `waitUntil`. */
  private deliverThenRemove(
    deliver: () => Promise<Response>,
    remove: () => Promise<void>,
  ): Promise<Response> {
    const { background } = this;
    const extensions = background.mark();
    return deliver().finally(
      () => void background.during(extensions().then(remove).catch(background.onError)),
    );
  }

  /** Delivers what earlier launches have left, oldest first. It never rejects. */
  async replay({ current, earlier }: Storages, deliver: Responder): Promise<void> {
    const { onError } = this.background;
    const listings = [current, ...earlier].map(async (entries) =>
      (await entries.names(this.prefix)).map((name) => ({ entries, name })),
    );
    const found = await Promise.all(listings.map((listing) => listing.catch((error) => void onError(error))));
    const left = found.flatMap((listing) => listing ?? []).filter(({ name }) => !this.own.has(name));
    for (const { entries, name } of left.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      await atMost(REPLAY_MS, this.replayOne(entries, name, deliver).catch(onError));
    }
  }

  private async replayOne(entries: Entries, name: string, deliver: Responder): Promise<void> {
    const release = await tryLock(name);
    if (!release) return; // Another tab is delivering it.
    const remove = () => entries.delete(name).finally(release);
    const text = await entries.get(name).catch(async (error) => {
      await (error?.code === "ERR_DAMAGED" ? remove() : release());
      throw error;
    });
    if (text === null) return release();
    const response = await this.deliverThenRemove(async () => deliver(decode(text, this.origin)), remove);
    discard(response.body);
  }

  /** The namespace's own entries go by themselves. */
  async onClear(): Promise<void> {
    this.clears++;
    for (const name of await inLocalStorage.names(this.prefix)) await inLocalStorage.delete(name);
  }
}

function checkStorable({ method, url }: FetchCall, bytes: Bytes | null | Promise<Bytes>): void {
  if (!(bytes instanceof Promise) && (bytes?.length ?? 0) <= KEEPALIVE_BYTES) return;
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
