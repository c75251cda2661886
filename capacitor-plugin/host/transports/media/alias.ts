// The browser loads an element's URL by itself, so the element is given an alias: a blob: URL whose fragment
// is the URL as the app wrote it. Cutting the front off gives that back, in any text and at any later launch.

const MARK = "#kvwasm:";

const ALIAS = /blob:[^\s"#<>]*?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}(#kvwasm:)?/g;

/**
 * A fragment may mean something: a time in a video, or a part of an SVG. Such an alias keeps it,
 * and the rest of the URL is noted here, by blob.
 */
const noted = new Map<string, string>();
const MAX_NOTED = 10_000;

/** An alias whose fragment does not matter. */
export const alias = (blob: string, written: string) => blob + MARK + written;

/** An alias with the fragment of `written`. */
export function exactAlias(blob: string, written: string): string {
  const at = written.indexOf("#");
  if (noted.size === MAX_NOTED) noted.delete(noted.keys().next().value as string);
  noted.set(blob, at < 0 ? written : written.slice(0, at));
  return at < 0 ? blob : blob + written.slice(at);
}

/** Turns each alias in `text` back. `escapeText` is for a text that is markup. */
export function unalias(text: string, escapeText = (written: string) => written): string {
  if (!text.includes("blob:")) return text;
  return text.replace(ALIAS, (blob, marked) => {
    const written = marked ? "" : noted.get(blob);
    return written === undefined ? blob : escapeText(written);
  });
}

export const isAlias = (url: string) => url.startsWith("blob:") && unalias(url) !== url;

export const blobOf = (url: string) => url.split("#")[0];

const ATTRIBUTE_SELECTOR = /\[\s*(src|poster)\s*(\^?)=\s*(["'])((?:\\.|(?!\3).)*)\3(\s*[is]?)\s*\]/g;

/** Makes a selector that tests the start of a URL see an alias as that URL. The end is the same anyway. */
export function widenSelector(selector: string): string {
  return selector.replace(ATTRIBUTE_SELECTOR, (found, name, prefix, quote, url, flag) => {
    const ofAlias = `[${name}${prefix ? "*" : "$"}=${quote}${MARK}${url}${quote}${flag}]`;
    return `:is(${found}:not([${name}*="${MARK}"]),${ofAlias})`;
  });
}
