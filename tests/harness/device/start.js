// What a phone's WebView gives a page before native-bridge.js runs. device.go
// wraps this in a block that defines `settings`.
const { platform, http, directories } = settings;
const webFetch = fetch.bind(window);
const FILES = `${location.origin}/_capacitor_file_`;

/** tests/support/calls.js replaces these, to come between the page and its files. */
const hooks = {
  call: (method, options, send) => send(method, options),
  fetch: (_options, load) => load(),
};
window[Symbol.for("device")] = hooks;

async function post(pluginId, methodName, options) {
  const apart = pluginId === "Filesystem" && typeof options.data === "string";
  const head = JSON.stringify({
    pluginId,
    methodName,
    options: apart ? { ...options, data: null } : options,
  });
  // A Blob, because Chromium would copy a string body to the debugger that drives the test.
  const body = new Blob(apart ? [head, "\n", options.data] : [head]);
  const reply = await (await webFetch("/_device_/call", { method: "POST", body })).text();
  const end = reply.indexOf("\n");
  const { error, result, hasContent } = JSON.parse(reply.slice(0, end));
  if (error) throw Object.assign(new Error(error.message), { code: error.code });
  return hasContent ? { data: reply.slice(end + 1) } : (result ?? undefined);
}

/** iOS runs file calls in the order they were made, which requests sent together would not keep. */
let queue = Promise.resolve();
function sendFileCall(method, options) {
  if (platform === "android") return post("Filesystem", method, options);
  const sent = queue.then(() => post("Filesystem", method, options));
  queue = sent.catch(() => {});
  return sent;
}

async function receive({ callbackId, pluginId, methodName, options }, reply) {
  if (!callbackId || callbackId === "-1") return; // A console line, which wants no answer.
  const outcome = { callbackId, pluginId, methodName, save: false };
  try {
    outcome.data = await (pluginId === "Filesystem"
      ? hooks.call(methodName, options, sendFileCall)
      : post(pluginId, methodName, options));
  } catch (error) {
    const code = typeof error?.code === "string" ? error.code : "OS-PLUG-FILE-0013";
    outcome.error = { message: error?.message ?? String(error), code };
  }
  reply({ ...outcome, success: !outcome.error });
}

if (platform === "android") {
  const reply = (result) => androidBridge.onmessage({ data: JSON.stringify(result) });
  window.androidBridge = { postMessage: (text) => void receive(JSON.parse(text), reply) };
  window.CapacitorHttpAndroidInterface = { isEnabled: () => http };
} else {
  const reply = (result) => Capacitor.fromNative(result);
  const bridge = { postMessage: (message) => void receive(JSON.parse(JSON.stringify(message)), reply) };
  Object.defineProperty(window, "webkit", { value: { messageHandlers: { bridge } }, configurable: true });
}

/** The options that readFile would take for a file's URL. Of directories that share a folder, Library is named. */
function fileAt(url) {
  const path = decodeURIComponent(url.slice(FILES.length).split(/[?#]/)[0]);
  const directory = ["LIBRARY", ...Object.keys(directories)]
    .filter((name) => path.startsWith(`${directories[name]}/`))
    .sort((a, b) => directories[b].length - directories[a].length)[0];
  return directory ? { path: path.slice(directories[directory].length + 1), directory } : { path };
}

window.fetch = async (resource, init) => {
  const url = new URL(resource instanceof Request ? resource.url : resource, document.baseURI).href;
  const load = () => webFetch(resource, init);
  return url.startsWith(`${FILES}/`) ? hooks.fetch(fileAt(url), load) : load();
};

const PLUGINS = {
  Filesystem: "writeFile appendFile readFile readdir mkdir rmdir deleteFile rename stat getUri".split(" "),
  CapacitorHttp: "request get post put patch delete".split(" "),
};
window.WEBVIEW_SERVER_URL = location.origin;
window.CapacitorNativeConfig = { cookiesEnabled: false, httpEnabled: http };
window.Capacitor = { DEBUG: false, isLoggingEnabled: false, Plugins: {}, PluginHeaders: [] };
for (const [name, methods] of Object.entries(PLUGINS)) {
  Capacitor.PluginHeaders.push({ name, methods: methods.map((name) => ({ name, rtype: "promise" })) });
  Capacitor.Plugins[name] = Object.fromEntries(
    methods.map((method) => [method, (options) => Capacitor.nativePromise(name, method, options)]),
  );
}
