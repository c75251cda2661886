import { globSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { build } from "esbuild";

const SOURCE = "capacitor-plugin/runtime/polyfills";
const OUT = "dist/polyfills";

/**
 * Their libraries are bundled, so the package has no dependencies. Every file is an entry point,
 * which gives each a chunk of its own that a Worker's bundle can leave out.
 */
export async function bundlePolyfills(shared) {
  const { metafile } = await build({
    ...shared,
    entryPoints: globSync(`${SOURCE}/**/*.ts`, { exclude: ["**/*.d.ts"] }).sort(),
    outbase: SOURCE,
    outdir: OUT,
    packages: "bundle",
    target: "es2022",
    define: { global: "globalThis", "process.env.NODE_DEBUG": "false" },
    logOverride: { "package.json": "silent" }, // is-callable has a "sideEffects" of the wrong type.
    plugins: [oneCopy],
    metafile: true,
  });
  writeFileSync(join(OUT, "index.json"), JSON.stringify(index(metafile)));
}

/** Has the libraries use our polyfills of these modules, so that a Worker has one of each. */
const oneCopy = {
  name: "one-copy",
  setup(build) {
    build.onResolve({ filter: /^(node:)?(buffer|path|process|querystring)\/?$/ }, ({ path, importer }) => {
      if (importer.startsWith(resolve(SOURCE))) return undefined;
      return { path: resolve(SOURCE, "node", `${path.replace(/node:|\//, "")}.ts`) };
    });
  },
};

/** See `Index` in capacitor-plugin/build/polyfills.ts. */
function index({ outputs }) {
  const result = { exports: {}, libraries: {}, licences: {} };
  for (const [path, { entryPoint, exports, inputs }] of Object.entries(outputs)) {
    const file = posix.relative(OUT, path);
    if (entryPoint) result.exports[file.replace(/\.js$/, "")] = exports;
    const folders = Object.keys(inputs).flatMap(
      (input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
    );
    result.libraries[file] = [...new Set(folders)].map((folder) => {
      const name = folder.split("node_modules/").at(-1);
      const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
      result.licences[name] = readFileSync(join(folder, licence), "utf8");
      return name;
    });
  }
  return result;
}
