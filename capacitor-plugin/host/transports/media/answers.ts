// Asks the Worker for what an element wants.
import { discard } from "../../../http/abort.js";
import { toCall } from "../../../http/call.js";
import type { Host } from "../../hook/hook.js";

/** Nothing means that the URL is the browser's to load after all. An empty blob gives the element its error. */
type Answer = Promise<Blob | undefined>;

export interface Question {
  element: Element;
  url: URL;
  destination: RequestDestination;
  /** What `tick` gave when the element got the URL. */
  since: number;
  signal: AbortSignal;
}

/** How long an image is kept for other elements that are waiting for it. */
const SHARE_MS = 1000;

export class Answers {
  private clock = 0;
  private readonly images = new Map<string, { askedAt: number; answer: Answer }>();

  tick(): number {
    return ++this.clock;
  }

  forget(): void {
    this.images.clear();
  }

  /** Images share a request that began after each got its URL. So none shows what was there before it asked. */
  get(host: Host, question: Question): Answer {
    if (question.destination !== "image") return ask(host, question);
    const { images } = this;
    const { href } = question.url;
    const earlier = images.get(href);
    if (earlier && earlier.askedAt > question.since) return earlier.answer;

    const shared = { askedAt: this.tick(), answer: ask(host, { ...question, signal: undefined }) };
    images.set(href, shared);
    shared.answer.then(() => setTimeout(() => images.get(href) === shared && images.delete(href), SHARE_MS));
    return shared.answer;
  }
}

async function ask(host: Host, question: Omit<Question, "signal"> & { signal?: AbortSignal }): Answer {
  const { element, url, destination, signal } = question;
  const mayBeAppFile = host.claims.mayBeAppFile(url);
  try {
    const { referrerPolicy } = element as { referrerPolicy?: ReferrerPolicy };
    const call = toCall(url, url, { signal, referrerPolicy });
    const response = await host.respond({ ...call, purpose: { destination, mode: modeOf(element) } });
    const isPage = response.headers.get("content-type")?.startsWith("text/html");
    // A browser shows an image whatever its status.
    if (mayBeAppFile ? response.ok && !isPage : response.ok || destination === "image")
      return await response.blob();
    discard(response.body);
  } catch (error) {
    if (!signal?.aborted) host.onError(error);
  }
  return mayBeAppFile ? undefined : new Blob([]);
}

function modeOf(element: Element): RequestMode {
  const { localName, parentElement } = element;
  const loader = localName === "source" || localName === "track" ? parentElement : element;
  if (loader?.hasAttribute("crossorigin")) return "cors";
  return localName === "track" ? "same-origin" : "no-cors";
}
