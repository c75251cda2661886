/** Unlike `URL.origin`, which is "null" for every custom scheme, this tells them apart. */
export function originOf(url: URL | Location): string {
  return `${url.protocol}//${url.host}`;
}

/** The same path and query at another origin. Joined as text, as resolving would read `//x` as a host. */
export function moveTo(origin: string, url: URL): string {
  return origin + url.pathname + url.search;
}

export function parseURL(text: string | URL, base?: string | URL): URL | undefined {
  try {
    return new URL(text, base);
  } catch {
    return undefined;
  }
}

export function isHTTP(url: URL): boolean {
  return url.protocol === "https:" || url.protocol === "http:";
}

/** Resolves fetch's first argument as fetch would. */
export function resolve(input: RequestInfo | URL): URL | undefined {
  const page = globalThis.document?.baseURI ?? globalThis.location?.href;
  return parseURL(input instanceof Request ? input.url : input, page);
}

/** What is not valid percent-encoding stays as it is. */
export function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
