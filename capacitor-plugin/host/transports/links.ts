// A link to the Worker. A download is fetched and then saved. Anything else is a navigation, which is stopped.
import { onPhone } from "../../http/capacitor.js";
import type { Host } from "../hook/hook.js";
import { beforeDefault } from "./default-action.js";
import { download, saving } from "./download.js";
import { type Undo, undoAll, wrap } from "./patch.js";

export function interceptLinks(host: Host): Undo {
  const { claims, onError } = host;
  const links = new WeakMap<Event, HTMLAnchorElement>();

  function claim(href: string, isDownload: boolean): URL | undefined {
    const url = claims.claimUnlessDirect("GET", href);
    if (!url || !claims.mayBeAppFile(url)) return url;
    return isDownload && claims.isLocal("GET", url) ? url : undefined;
  }

  function isOnWorkersLink(event: Event): boolean {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (!link?.href || saving.has(link) || link.isContentEditable || !(event instanceof MouseEvent))
      return false;
    links.set(event, link);
    return claim(link.href, link.hasAttribute("download")) !== undefined;
  }

  function follow(event: Event): void {
    const link = links.get(event) as HTMLAnchorElement;
    const isDownload = link.hasAttribute("download");
    const url = claim(link.href, isDownload);
    if (!url) return;
    event.preventDefault();
    if (!isDownload) onError(cannotOpen(url));
    else if (onPhone()) onError(cannotSave(url));
    else download(host, url, link.download).catch(onError);
  }

  const { listener, undo } = beforeDefault("click", isOnWorkersLink, follow);
  return undoAll([
    undo,
    // The click of a link that is not in the page never reaches the window.
    wrap(
      HTMLAnchorElement.prototype,
      "click",
      (found) =>
        function (this: HTMLAnchorElement) {
          if (!this.isConnected) this.addEventListener("click", listener, true);
          found.call(this);
        },
    ),
    wrap(
      HTMLAnchorElement.prototype,
      "dispatchEvent",
      (found) =>
        function (this: HTMLAnchorElement, event: Event) {
          const isClick = event instanceof MouseEvent && event.type === "click";
          if (!isClick || !claim(this.href, this.hasAttribute("download"))) return found.call(this, event);
          this.addEventListener("click", listener, true);
          // FileSaver's click cannot be cancelled, so one that can takes its place.
          const { bubbles, cancelable } = event;
          return found.call(
            this,
            cancelable ? event : new MouseEvent("click", { bubbles, cancelable: true }),
          );
        },
    ),
    wrap(window, "open", (found) => (...args) => {
      const url = args[0] && claim(`${args[0]}`, false);
      if (url) throw cannotOpen(url);
      return found.apply(window, args);
    }),
  ]);
}

function cannotOpen({ pathname }: URL): Error {
  return new TypeError(
    `The page cannot navigate to the Worker at ${pathname}, so that was stopped. Fetch it, and show the ` +
      "response. For a remote route, link to the deployed Worker's full address.",
  );
}

function cannotSave({ pathname }: URL): Error {
  return new TypeError(
    `${pathname} was not downloaded, as Capacitor's WebView saves no files. ` +
      "Fetch it, write it with the Filesystem plugin, and offer it with the Share plugin.",
  );
}
