// Saves the Worker's answer as a file, in a browser.
import { discard } from "../../http/abort.js";
import { toCall } from "../../http/call.js";
import { decode } from "../../http/url.js";
import { fromByteString } from "../../runtime/headers.js";
import type { Host } from "../hook/hook.js";

/** The browser reads the blob some time after the click. */
const KEEP_BLOB_MS = 60_000;

/** The links that this file clicks. */
export const saving = new WeakSet<HTMLAnchorElement>();

export async function download({ respond, claims }: Host, url: URL, name: string): Promise<void> {
  const response = await respond({ ...toCall(url, url), purpose: { mode: "navigate" } });
  if (response.ok) {
    const blob = URL.createObjectURL(await response.blob());
    setTimeout(() => URL.revokeObjectURL(blob), KEEP_BLOB_MS);
    return save(blob, filenameOf(response.headers) || name || decode(url.pathname.replace(/.*\//, "")));
  }
  discard(response.body);
  if (claims.mayBeAppFile(url)) return save(url.href, name);
  throw new TypeError(`${url.pathname} was not downloaded, as the Worker answered ${response.status}.`);
}

function save(href: string, download: string): void {
  const link = Object.assign(document.createElement("a"), { href, download });
  saving.add(link);
  link.click();
}

function filenameOf(headers: Headers): string {
  const disposition = headers.get("content-disposition") ?? "";
  const encoded = /filename\*\s*=\s*utf-8'[^']*'([^;\s]+)/i.exec(disposition)?.[1];
  if (encoded) return decode(encoded);
  const [, quoted, bare] = /filename\s*=\s*(?:"((?:\\.|[^"])*)"|([^;\s]+))/i.exec(disposition) ?? [];
  return fromByteString(quoted?.replace(/\\(.)/g, "$1") ?? bare ?? "");
}
