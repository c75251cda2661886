// The attributes of media elements that hold URLs.

const ATTRIBUTES = new Map([
  ["img", ["src", "srcset"]],
  ["source", ["src", "srcset"]],
  ["audio", ["src"]],
  ["video", ["src", "poster"]],
  ["track", ["src"]],
]);

export const ALL_ATTRIBUTES = [...new Set([...ATTRIBUTES.values()].flat())];
export const MEDIA_SELECTOR = [...ATTRIBUTES.keys()].join();
export const MEDIA_TAG = new RegExp(`<(${[...ATTRIBUTES.keys()].join("|")})[\\s/]`, "i");

export function attributesOf(element: Element): string[] {
  return ATTRIBUTES.get(element.localName) ?? [];
}

export function destinationOf({ localName, parentElement }: Element, attribute: string): RequestDestination {
  if (localName === "img" || attribute !== "src") return "image";
  if (localName !== "source") return localName as RequestDestination;
  return parentElement?.localName === "audio" ? "audio" : "video";
}

const SRCSET_CANDIDATE = /([^\s,]\S*?)(,+(?=\s|$)|\s[^,]*|$)/g;

export function mapURLs(attribute: string, value: string, map: (url: string) => string): string {
  if (attribute !== "srcset") return value.replace(/\S.*/s, map);
  return value.replace(SRCSET_CANDIDATE, (_, url, descriptors) => map(url) + descriptors);
}

export function urlsIn(attribute: string, value: string | null): string[] {
  const urls: string[] = [];
  mapURLs(attribute, value ?? "", (url) => `${urls.push(url)}`);
  return urls;
}
