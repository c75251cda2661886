// Imports of wasm files. esbuild cannot bundle `import source`, and does not tell a plugin which imports
// are of that kind. So all of them stay imports while the Worker is bundled, and a last pass links them.

const PREFIX = "kvwasm:wasm:";

export const WASM_IMPORT = new RegExp(`^${PREFIX}`);

export const wasmImport = (file: string) => PREFIX + encodeURIComponent(file);
export const wasmFile = (specifier: string) => decodeURIComponent(specifier.slice(PREFIX.length));

/** Rewrites esbuild's output. In workerd a wasm file's source is also its default export. */
export function withoutSourceImports(code: string): string {
  return code
    .replaceAll(new RegExp(`import source (?=\\S+ from "${PREFIX})`, "g"), "import ")
    .replaceAll(
      new RegExp(`import\\.source\\((\\s*"${PREFIX}[^"]+"\\s*)\\)`, "g"),
      "import($1).then((m) => m.default)",
    );
}
