// The Filesystem plugin's real web implementation, seen from a test.
import { Filesystem, FilesystemWeb } from "@capacitor/filesystem";

const directory = "LIBRARY";
const METHODS = ["readdir", "mkdir", "readFile", "writeFile", "rename", "deleteFile"];
const list = async (path) => (await Filesystem.readdir({ path, directory })).files;

/** Every file of every copy. */
export async function copyFiles() {
  const files = [];
  for (const folder of await list("kvwasm").catch(() => [])) {
    for (const file of await list(`kvwasm/${folder.name}`))
      files.push({ ...file, path: `kvwasm/${folder.name}/${file.name}` });
  }
  return files;
}

export const readFile = async (path) => (await Filesystem.readFile({ path, directory })).data;
export const writeFile = (path, data) => Filesystem.writeFile({ path, directory, data, recursive: true });

export async function removeCopies() {
  for (const { path } of await copyFiles()) await Filesystem.deleteFile({ path, directory });
}

/**
 * Awaits `before` ahead of each call, also of those that one method makes of
 * another, as rename does. Returns a function that stops.
 */
export function interceptFiles(before) {
  const { prototype } = FilesystemWeb;
  const real = Object.fromEntries(METHODS.map((name) => [name, prototype[name]]));
  for (const name of METHODS) {
    prototype[name] = async function (options) {
      await before(name, options);
      return real[name].call(this, options);
    };
  }
  return () => void Object.assign(prototype, real);
}
