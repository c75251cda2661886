// A library that the app imports before it starts the host.
export const savedFetch = fetch;

const SavedRequest = XMLHttpRequest;

export function putByXHR(path, body) {
  const xhr = new SavedRequest();
  xhr.open("PUT", path);
  xhr.send(body);
  return new Promise((resolve) => xhr.addEventListener("loadend", resolve));
}

export const early = Promise.all([
  fetch("/api/early-fetch", { method: "PUT", body: "1" }),
  putByXHR("/api/early-xhr", "1"),
]);
