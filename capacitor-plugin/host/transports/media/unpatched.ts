// This folder's patches show the app an element as it wrote it. Our own code needs what is really there.

let depth = 0;

export const isUnpatched = () => depth > 0;

/** Runs `work` with those patches out of the way. */
export function unpatched<T>(work: () => T): T {
  depth++;
  try {
    return work();
  } finally {
    depth--;
  }
}

export const read = (element: Element, name: string) => unpatched(() => element.getAttribute(name));

export const write = (element: Element, name: string, value: string) =>
  unpatched(() => element.setAttribute(name, value));

export const currentSrc = (element: HTMLImageElement | HTMLMediaElement) =>
  unpatched(() => element.currentSrc);
