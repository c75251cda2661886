// The global names that mean something else to every Worker. The build points them at the Worker's global object.

export const REPLACED = ["Headers", "Request", "Response", "fetch", "self"] as const;

/** workerd has none of these unless it is asked for Node's, and libraries look for them to tell where they run. */
export const HIDDEN = [
  "window",
  "document",
  "location",
  "history",
  "localStorage",
  "sessionStorage",
  "indexedDB",
  "XMLHttpRequest",
  "Worker",
  "Temporal",
  "Buffer",
  "process",
  "global",
];

/** The methods that take a locale, each with its place among the arguments. The build redirects calls of them. */
export const LOCALE_AT = { toLocaleString: 0, localeCompare: 1, toLocaleLowerCase: 0, toLocaleUpperCase: 0 };
