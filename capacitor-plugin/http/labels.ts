/** Gives a response the `url` and `redirected` that only fetch itself can set. */
export function labelled(response: Response, url: string, redirected: boolean): Response {
  // Each definition is slow, so there are as few as possible.
  if (redirected) Object.defineProperty(response, "redirected", { value: true, configurable: true });
  response.clone = cloneWithLabels;
  return Object.defineProperty(response, "url", { value: url, configurable: true });
}

function cloneWithLabels(this: Response): Response {
  return labelled(Response.prototype.clone.call(this), this.url, this.redirected);
}
