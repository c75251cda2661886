// The Filesystem plugin seen from a test, alike on its web build and on a phone of the harness.
import { calls, Filesystem, FilesystemWeb } from "@capacitor/filesystem";

const directory = "LIBRARY";
const platform = () => Capacitor.getPlatform();
const list = async (path) => (await Filesystem.readdir({ path, directory })).files;
const bytesIn = (base64) => Math.floor(0.75 * (base64.length - base64.slice(-2).split("=").length + 1));

async function filesAmong(entries, folder) {
  const files = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = `${folder}/${entry.name}`;
    files.push(...(entry.type === "file" ? [{ ...entry, path }] : await filesAmong(await list(path), path)));
  }
  return files;
}

const listAll = async () => filesAmong(await list("kvwasm").catch(() => []), "kvwasm");

/** The web build gives the length of the base64, whose padding only its own record shows. */
const web = new FilesystemWeb();
async function sizeOnWeb({ uri, size }) {
  const content = (await web.dbRequest("get", [uri]))?.content;
  return typeof content === "string" ? bytesIn(content) : size;
}

/** Looks again after a failure, as an engine that is open may remove a file while it is listed or read. */
export const steadily = (look, retries = 5) =>
  look().catch((error) => (retries > 0 ? steadily(look, retries - 1) : Promise.reject(error)));

/** Every file below kvwasm/, in order of name, with its `path` and its `size` in bytes. */
export async function storedFiles() {
  const files = await steadily(listAll);
  if (platform() === "web") for (const file of files) file.size = await sizeOnWeb(file);
  return files;
}

/** These two take and give base64. */
export const readFile = async (path) => (await Filesystem.readFile({ path, directory })).data;
export const writeFile = (path, data) => Filesystem.writeFile({ path, directory, data, recursive: true });

export async function removeFiles() {
  if (platform() === "web")
    await web.dbRequest("delete", [IDBKeyRange.bound("/LIBRARY/kvwasm", "/LIBRARY/kvwasm0")]);
  else if ((await list("")).some(({ name }) => name === "kvwasm"))
    await Filesystem.rmdir({ path: "kvwasm", directory, recursive: true });
}

/**
 * Awaits `before(method, options, send)` ahead of each call. It may throw to fail the
 * call, or return `{ answer }` to answer it. `send(method, options)` makes a call that
 * is not intercepted, such as the first half of a write. Returns a function that stops.
 *
 * The web build also reports the calls that one method makes of another, as rename does.
 * A phone reports the fetch of a file's URL as "readFile" with `fetched: true` and no
 * `send`; the answer to that is `{ data }` or a Response.
 */
export function interceptFiles(before) {
  const interceptor = { before };
  calls.interceptors.push(interceptor);
  return () => {
    calls.interceptors = calls.interceptors.filter((other) => other !== interceptor);
  };
}

/** The characters in the largest call or result since the page loaded or the last reset. Fetches do not count. */
export const largestMessage = () => calls.largest;
export function resetLargestMessage() {
  calls.largest = 0;
}

function noSpace(method, path) {
  if (platform() === "web") return new DOMException("The quota has been exceeded.", "QuotaExceededError");
  const reason = {
    android:
      method === "mkdir" ? "An unknown error occurred." : "write failed: ENOSPC (No space left on device)",
    ios: `You can’t save the file “${path.split("/").pop()}” because the volume “User” is out of space.`,
  }[platform()];
  return Object.assign(new Error(`'${method}' failed with: ${reason}`), { code: "OS-PLUG-FILE-0013" });
}

/**
 * Lets `room` more bytes be written, then fails writes and new folders until the function
 * it returns is called. Deleting works, but frees nothing. A phone leaves what fitted in
 * the file, in place of what it held; the web build's writes are all or nothing.
 */
export function fillDisk(room = 0) {
  return interceptFiles(async (method, options, send) => {
    if (method === "mkdir" && room === 0) {
      await send("stat", options).catch(() => Promise.reject(noSpace(method, options.path)));
    }
    if (method !== "writeFile" && method !== "appendFile") return;
    const { data, encoding } = options;
    const size = data.size ?? (encoding ? data.length : bytesIn(data));
    const fits = room;
    room = Math.max(0, room - size);
    if (fits > 0 && size <= fits) return;
    if (platform() !== "web") {
      await send(method, {
        ...options,
        data: encoding ? data.slice(0, fits) : btoa(atob(data).slice(0, fits)),
      });
    }
    throw noSpace(method, options.path);
  });
}
