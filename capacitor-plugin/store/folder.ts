// A namespace's folder, by way of the Filesystem plugin. docs/engine-format.md has what is assumed of that.
import type { Directory, FilesystemPlugin } from "@capacitor/filesystem";
import { FeatureUnavailable } from "../../web/feature.js";
import { isWebKit } from "../../web/wasm/core.js";
import type { Bytes } from "../../web/wasm/types.js";

/** Private to the app, and unlike the cache never emptied by the system. */
const directory = "LIBRARY" as Directory;

/** From this size on, the web build is given a Blob, which spares it the base64. */
const BLOB_BYTES = 100 << 10;

/** The global that @capacitor/core defines, which the plugin has loaded. */
declare const Capacitor: { getPlatform(): string; convertFileSrc(uri: string): string };

function unavailable(cause: unknown): Error {
  const cure = "Run `npm install @capacitor/filesystem` and `npx cap sync`, then rebuild the app";
  return Object.assign(new FeatureUnavailable(`CapacitorKV needs the Filesystem plugin. ${cure}.`), {
    cause,
  });
}

/** The plugin comes in an array, as awaiting it would call its `then` on the native side. */
export function loadPlugin(): Promise<[FilesystemPlugin]> {
  return import("@capacitor/filesystem").then(
    ({ Filesystem }) => [Filesystem],
    (cause) => Promise.reject(unavailable(cause)),
  );
}

/** What a read or a listing rejects with when there is certainly nothing at its path. */
export const MISSING = new Error("no such file");

/** From this size on, a file is given to `write` as bytes. WebKit's IndexedDB refuses a Blob in private browsing. */
export const rawBytes = () => (Capacitor.getPlatform() === "web" && !isWebKit() ? BLOB_BYTES : 2 ** 30);

/** Folders are made one at a time in the whole page: two calls that make the same parent can both fail. */
let making: Promise<unknown> = Promise.resolve();

const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
const codeOf = (error: unknown) => (error as { code?: string } | undefined)?.code;

/** It has a method for each kind of file call. A file's content is in base64 if it is a string. */
export class Folder {
  private uri?: string;

  constructor(
    private readonly plugin: FilesystemPlugin,
    readonly path: string,
  ) {}

  private locate(path: string) {
    return { path: path ? `${this.path}/${path}` : this.path, directory };
  }

  async list(folder: string): Promise<string[]> {
    return (await this.readdir(this.locate(folder).path)) ?? Promise.reject(MISSING);
  }

  private async readdir(path: string, retries = 4): Promise<string[] | undefined> {
    try {
      return (await this.plugin.readdir({ path, directory })).files.map(({ name }) => name);
    } catch (error) {
      if (codeOf(error) === "UNIMPLEMENTED") throw unavailable(error);
      // The web build trips over a file that is removed while it lists.
      if (error instanceof TypeError && retries > 0) return this.readdir(path, retries - 1);
      if (await this.isMissing(path, error)) return undefined;
      // On iOS a write may have made the folder between the failure and the look at its parent.
      if (Capacitor.getPlatform() === "ios" && retries > 0) return this.readdir(path, 0);
      throw error;
    }
  }

  /** iOS gives one code for every failure, so there the folder above has to say. */
  private async isMissing(path: string, error: unknown): Promise<boolean> {
    const platform = Capacitor.getPlatform();
    if (platform === "web") return /^(File|Folder) does not exist/.test((error as Error)?.message);
    if (platform !== "ios") return codeOf(error) === "OS-PLUG-FILE-0008";
    return (
      path !== "" && !(await this.readdir(parentOf(path)))?.includes(path.slice(path.lastIndexOf("/") + 1))
    );
  }

  async read(path: string): Promise<string | Bytes> {
    const file = this.locate(path);
    try {
      const { data } = await this.plugin.readFile(file);
      return typeof data === "string" ? data : new Uint8Array(await data.arrayBuffer());
    } catch (error) {
      throw (await this.isMissing(file.path, error)) ? MISSING : error;
    }
  }

  /**
   * On a phone, reads through the WebView's own server, with no base64. A service worker
   * or a CSP may get in the way, so Go checks the result and falls back on `read`.
   */
  async fetch(path: string): Promise<string | Bytes> {
    if (Capacitor.getPlatform() === "web") return this.read(path);
    this.uri ??= (await this.plugin.getUri(this.locate(""))).uri.replace(/\/$/, "");
    return new Uint8Array(await (await fetch(Capacitor.convertFileSrc(`${this.uri}/${path}`))).arrayBuffer());
  }

  async write(path: string, content: string | Bytes): Promise<undefined> {
    const data = typeof content === "string" ? content : new Blob([content]);
    const write = () => this.plugin.writeFile({ ...this.locate(path), data, recursive: true });
    await write().catch(async () => {
      // Another call may have been making the same folder. If it cannot be made, the second write says why.
      making = making
        .then(() => this.plugin.mkdir({ ...this.locate(parentOf(path)), recursive: true }))
        .catch(() => {});
      await making;
      await write();
    });
  }

  async remove(path: string): Promise<undefined> {
    const file = this.locate(path);
    await this.plugin.deleteFile(file).catch(async (error) => {
      if (!(await this.isMissing(file.path, error))) throw error;
    });
  }

  async removeAll(path: string): Promise<undefined> {
    const folder = this.locate(path);
    // "Does not exist" may speak of a file in it, so only a listing shows that it has gone.
    await this.plugin.rmdir({ ...folder, recursive: true }).catch(async (error) => {
      if (await this.readdir(folder.path)) throw error;
    });
  }
}
