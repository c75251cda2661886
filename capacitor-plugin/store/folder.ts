// A namespace's folder, by way of the Filesystem plugin. docs/backup-format.md has what is assumed of that.
import type { Directory, FileInfo, FilesystemPlugin } from "@capacitor/filesystem";
import { FeatureUnavailable } from "../../web/feature.js";
import { isWebKit } from "../../web/wasm/core.js";
import type { Bytes } from "../../web/wasm/types.js";
import { codeOf } from "./errors.js";
import { allDone, Queue } from "./queue.js";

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

/** Folders are made one at a time in the whole page: two calls that make the same parent can both fail. */
const making = new Queue();

const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export class Folder {
  private readonly removing = new Queue(8);
  private uri?: string;

  constructor(
    private readonly plugin: FilesystemPlugin,
    readonly path: string,
    private readonly toBase64: (bytes: Bytes) => string | Promise<string>,
  ) {}

  private locate(path: string) {
    return { path: path ? `${this.path}/${path}` : this.path, directory };
  }

  /** A folder that does not exist is empty. */
  async list(folder: string): Promise<FileInfo[]> {
    const files = await this.readdir(this.locate(folder).path);
    return files?.length === 0 && folder === "" ? this.confirmEmpty() : (files ?? []);
  }

  private async readdir(path: string, retries = 4): Promise<FileInfo[] | undefined> {
    try {
      return (await this.plugin.readdir({ path, directory })).files;
    } catch (error) {
      if (codeOf(error) === "UNIMPLEMENTED") throw unavailable(error);
      // The web build trips over a file that another tab removes while it lists.
      if (error instanceof TypeError && retries > 0) return this.readdir(path, retries - 1);
      if (await this.isMissing(path, error)) return undefined;
      throw error;
    }
  }

  /**
   * Android answers an I/O error with an empty list. A listing that works would show
   * a file that was just written, and the folder of shards if that is there.
   */
  private async confirmEmpty(): Promise<FileInfo[]> {
    const probed = await this.write("probe.tmp", new Uint8Array(1)).then(
      () => true,
      () => false,
    );
    const files = (await this.readdir(this.path)) ?? [];
    await this.remove(["probe.tmp"]);
    if (files.length > 0 || !(probed || (await this.readdir(`${this.path}/shards`)))) return files;
    throw new Error(`the folder ${this.path} cannot be listed`);
  }

  /** iOS gives one code for every failure, so there the folder above has to say. */
  private async isMissing(path: string, error: unknown): Promise<boolean> {
    if (codeOf(error) === "OS-PLUG-FILE-0008") return true;
    if (Capacitor.getPlatform() === "web")
      return /^(File|Folder) does not exist/.test((error as Error)?.message);
    if (Capacitor.getPlatform() !== "ios" || path === "") return false;
    const siblings = await this.readdir(parentOf(path));
    return !siblings?.some(({ name }) => name === path.slice(path.lastIndexOf("/") + 1));
  }

  /** Gives nothing if there is no such file. */
  async read(path: string): Promise<Bytes | undefined> {
    const file = this.locate(path);
    try {
      const { data } = await this.plugin.readFile(file);
      return typeof data === "string" ? fromBase64(data) : new Uint8Array(await data.arrayBuffer());
    } catch (error) {
      if (await this.isMissing(file.path, error)) return undefined;
      throw error;
    }
  }

  /**
   * On a phone, reads through the WebView's own server, with no base64. A service worker
   * or a CSP may get in the way, so the caller checks the result and falls back on `read`.
   */
  async readQuickly(path: string): Promise<Bytes | undefined> {
    if (Capacitor.getPlatform() === "web") return this.read(path);
    this.uri ??= (await this.plugin.getUri(this.locate(""))).uri.replace(/\/$/, "");
    return new Uint8Array(await (await fetch(Capacitor.convertFileSrc(`${this.uri}/${path}`))).arrayBuffer());
  }

  async write(path: string, content: Bytes): Promise<void> {
    // WebKit's IndexedDB refuses a Blob in private browsing.
    const takesBlob = content.length >= BLOB_BYTES && Capacitor.getPlatform() === "web" && !isWebKit();
    const data = takesBlob ? new Blob([content]) : await this.toBase64(content);
    const write = () => this.plugin.writeFile({ ...this.locate(path), data, recursive: true });
    await write().catch(async () => {
      // Another call may have been making the same folder. If it cannot be made, the second write says why.
      await making
        .add(() => this.plugin.mkdir({ ...this.locate(parentOf(path)), recursive: true }))
        .catch(() => {});
      await write();
    });
  }

  /** A missing file is no error. */
  remove(paths: string[]): Promise<void> {
    const removeOne = (file: { path: string; directory: Directory }) =>
      this.plugin.deleteFile(file).catch(async (error) => {
        if (!(await this.isMissing(file.path, error))) throw error;
      });
    return allDone(paths.map((path) => this.removing.add(() => removeOne(this.locate(path)))));
  }
}

function fromBase64(text: string): Bytes {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}
