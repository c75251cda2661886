// Puts the hook ahead of all of the app's code under Vite: in each page, entry and Web Worker.
// An import in the source would not do, as a shared chunk runs before the entry that imports it.
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { Plugin, ResolvedConfig } from "vite";
import { DIST, HOOK_MODULE } from "./plugin.js";

export function hookFirst(): Plugin {
  const script = readFileSync(join(DIST, "hook.script.js"), "utf8").trim();
  let config: ResolvedConfig;
  const name = `kvwasm-hook-${hash("sha256", script).slice(0, 8)}.js`;
  const fileName = () => posix.join(config.build.assetsDir, name);
  const pathFrom = (file: string) => `./${posix.relative(posix.dirname(`/${file}`), `/${fileName()}`)}`;

  /** For a build, of the app or of one Web Worker. */
  function inBuild(): Plugin {
    let needsFile = false;
    let isModule = false;
    return {
      name: "kvwasm-hook",
      enforce: "pre",
      renderStart({ format }) {
        isModule = format === "es";
      },
      banner({ isEntry, facadeModuleId, imports, fileName }) {
        if (!isEntry || this.environment.config.consumer === "server") return "";
        const isPage = facadeModuleId?.endsWith(".html");
        if (!isPage && !(isModule && imports.length > 0)) return script;
        needsFile = true;
        return isPage ? "" : `import ${JSON.stringify(pathFrom(fileName))};`;
      },
      generateBundle() {
        if (needsFile) this.emitFile({ type: "asset", fileName: fileName(), source: script });
      },
    };
  }

  return {
    ...inBuild(),
    config: () => ({ worker: { plugins: () => [inBuild()] } }),

    configResolved(resolved) {
      config = resolved;
    },

    configureServer({ middlewares }) {
      middlewares.use(posix.join(config.base, fileName()), (_, response) => {
        response.setHeader("Content-Type", "text/javascript").end(script);
      });
    },

    transformIndexHtml: {
      order: "post",
      handler(_, { path }) {
        const src = config.base.startsWith(".") ? pathFrom(path) : config.base + fileName();
        return [{ tag: "script", attrs: { src }, injectTo: "head-prepend" }];
      },
    },

    // The dev server asks for a Web Worker's entry with this query. No line is added, so the map holds.
    transform(code, id) {
      const type = /[?&]worker_file&type=(\w+)/.exec(id)?.[1];
      if (!type || config.command !== "serve") return undefined;
      const first = type === "module" ? `import ${JSON.stringify(HOOK_MODULE)};` : script;
      return { code: first + code, map: null };
    },
  };
}
