// A Web Worker that knows nothing of kvwasm.
fetch(`${location.origin}/api/${self.name}`, { method: "PUT", body: "1" }).then(({ status }) =>
  postMessage(status),
);
