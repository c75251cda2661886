import { next } from "../helpers.js";

const EVENTS = ["readystatechange", "loadstart", "progress", "abort", "error", "timeout", "load", "loadend"];

/** Runs `script` on a new object, and returns what a client could have seen. */
async function observe(script, base) {
  const xhr = new XMLHttpRequest();
  const events = [];
  for (const type of EVENTS) {
    xhr.addEventListener(type, () => events.push(`${type} ${xhr.readyState} ${xhr.status}`));
  }
  for (const type of EVENTS.slice(1)) {
    xhr.upload.addEventListener(type, ({ loaded, total }) =>
      events.push(`upload ${type} ${loaded}/${total}`),
    );
  }
  const ended = next(xhr, "loadend");
  const result = await script(xhr, base, ended);
  await ended;
  // How often progress is reported depends on the network, and WebKit may add one at the end.
  return {
    events: [...new Set(events)].filter((seen) => !seen.startsWith("progress 4")),
    result,
    state: xhr.readyState,
  };
}

const nameOfError = (act) => {
  try {
    act();
  } catch (error) {
    return error.name;
  }
};

const download = (type, body, responseType, read) => async (xhr, base, ended) => {
  await fetch(`${base}/file/x`, { method: "PUT", body, headers: { "Content-Type": type } });
  xhr.open("GET", `${base}/file/x`);
  xhr.responseType = responseType;
  xhr.send("ignored");
  await ended;
  return [read(xhr), xhr.getResponseHeader("CONTENT-type"), xhr.responseURL === `${base}/file/x`];
};

const SCRIPTS = {
  "text in another charset": download(
    "text/plain; charset=latin1",
    new Uint8Array([233]),
    "",
    (x) => x.responseText,
  ),
  JSON: download("text/plain", '{"a":1}', "json", (x) => [x.response, nameOfError(() => x.responseText)]),
  "broken JSON": download("application/json", "{", "json", (x) => x.response),
  XML: download("application/xml", "<a>é</a>", "", (x) => x.responseXML.documentElement.textContent),
  HTML: download("text/html; charset=utf-8", "<title>é</title>", "document", (x) => x.response.title),
  "repeated headers, and misuse": async (xhr, base, ended) => {
    xhr.open("post", `${base}/echo`);
    xhr.setRequestHeader("A", "1");
    xhr.setRequestHeader("a", "2");
    xhr.send(new URLSearchParams({ b: "é" }));
    const errors = [() => xhr.send(), () => xhr.setRequestHeader("b", "1")].map(nameOfError);
    await ended;
    const { method, headers, body } = JSON.parse(xhr.response);
    return [
      errors,
      method,
      headers.a,
      headers["content-type"].toLowerCase(),
      headers["content-length"],
      body,
    ];
  },
  "an upload, which ends before the answer comes": async (xhr, base) => {
    xhr.open("POST", `${base}/hang`);
    xhr.send("body");
    await next(xhr.upload, "loadend");
    xhr.abort();
  },
  "an abort": (xhr, base) => {
    xhr.open("PUT", `${base}/hang`);
    xhr.send("body");
    xhr.abort();
  },
  "a timeout": (xhr, base) => {
    xhr.open("PUT", `${base}/hang`);
    xhr.timeout = 300;
    xhr.send("body");
  },
};

export default Object.fromEntries(
  Object.entries(SCRIPTS).map(([name, script]) => [`XHR: ${name}`, ({ base }) => observe(script, base)]),
);
