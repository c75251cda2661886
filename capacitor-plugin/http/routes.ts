// Where a request runs. The build plugin writes the routes, and the host asks.
import { decode } from "./url.js";

/** The device, or the deployed Worker. */
export type Place = "local" | "remote";

export interface Route {
  /** A full pathname. `:name` is any one segment; a final `*` is what comes before it and all below. */
  path: string;
  /** In upper case. Without it, every method. */
  method?: string;
  place: Place;
}

/**
 * The first route that matches decides, and what none matches is remote. But a path that is a local
 * route's apart from slashes or case stays on the device too, unless a remote route names that very path.
 */
export function dispatch(routes: readonly Route[], method: string, pathname: string): Place {
  const verb = method.toUpperCase();
  const first = (split: (path: string) => string[]) => {
    const segments = split(pathname);
    return routes.find((route) => allows(route.method, verb) && matches(split(route.path), segments));
  };
  const exact = first(segmentsOf);
  if (exact && (exact.place === "local" || !exact.path.endsWith("/*"))) return exact.place;
  return first(looseSegmentsOf)?.place ?? "remote";
}

/** Whether every request that matches `narrow` also matches `wide`. */
export function covers(wide: Route, narrow: Route): boolean {
  // A wildcard's own path is the shortest that it matches, and only another wildcard matches the rest.
  if (narrow.path.endsWith("/*") && !wide.path.endsWith("/*")) return false;
  const shortest = segmentsOf(narrow.path.replace(/\/\*$/, ""));
  return allows(wide.method, narrow.method ?? "") && matches(segmentsOf(wide.path), shortest);
}

/** Whether `pathname` is `base`, which has no final slash, or lies below it. */
export function isWithin(base: string, pathname: string): boolean {
  if (pathname.startsWith(`${base}/`)) return true; // The usual case, with no decoding.
  const segments = segmentsOf(pathname);
  return segmentsOf(base).every((segment, i) => segment === segments[i]);
}

// Routers answer HEAD with their GET handler, so the two must read the same store.
function allows(allowed: string | undefined, method: string): boolean {
  return !allowed || allowed === method || (allowed === "GET" && method === "HEAD");
}

function matches(pattern: string[], segments: string[]): boolean {
  for (const [i, part] of pattern.entries()) {
    if (part === "*") return true;
    if (part.startsWith(":") ? !segments[i] : part !== segments[i]) return false;
  }
  return pattern.length === segments.length;
}

// Routers decode a path before they match it. If we did not, /api/%6Eotes would
// miss the rule for /api/notes and take its data to the cloud.
function segmentsOf(pathname: string): string[] {
  const segments = pathname.split("/");
  return pathname.includes("%") ? segments.map(decode) : segments;
}

function looseSegmentsOf(pathname: string): string[] {
  return segmentsOf(pathname)
    .filter(Boolean)
    .map((segment) => segment.toLowerCase());
}
