// Which files would mend a build that could not find an import, so that a watcher can wait for them.
import { dirname, isAbsolute, resolve } from "node:path";
import type { Message } from "esbuild";

const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".json"];

export function awaitedFiles(error: unknown, cwd: string): string[] {
  const { errors = [] } = error as { errors?: Message[] };
  return errors.flatMap(({ text, location }) => {
    const path = /^Could not resolve "([^"?]*)/.exec(text)?.[1] ?? "";
    if (!location || !(path.startsWith(".") || isAbsolute(path))) return [];
    const file = resolve(cwd, dirname(location.file), path);
    const stems = [file.replace(/\.jsx?$/, ""), resolve(file, "index")];
    return [file, ...stems.flatMap((stem) => EXTENSIONS.map((extension) => stem + extension))];
  });
}
