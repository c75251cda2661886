// Turns the `wasm` option into a compiled module, or into an error that says what to do.
import type { WasmSource } from "../types.js";
import { ACCEPT_WASM } from "./accept.js";

const CURE =
  "Ship kvwasm/kv.wasm with the app (the build plugin does), or give its address as the `wasm` option";

export async function compile(source: WasmSource | undefined): Promise<WebAssembly.Module> {
  const module = source instanceof WebAssembly.Module ? source : await compileFrom(source ?? packagedWasm());

  const [section] = WebAssembly.Module.customSections(module, "kvwasm");
  const id = section ? new TextDecoder().decode(section) : "not kvwasm's";
  if (id === BUILD_ID) return module;
  throw new Error(
    `The wasm is of another version (${id}) than kvwasm's JavaScript (${BUILD_ID}). ` +
      "Ship the kv.wasm of the installed package, and clear any cached copy.",
  );
}

function packagedWasm(): URL {
  const url = new URL("./kv.wasm", import.meta.url);
  const node = globalThis.process;
  if (!node?.env?.VITEST || url.protocol === "file:") return url;
  // Vitest serves nothing, yet gives a linked package the address that Vite's dev server would.
  const path = url.pathname.startsWith("/@fs/") ? url.pathname.slice("/@fs".length) : `.${url.pathname}`;
  return new URL(path, node.getBuiltinModule("node:url").pathToFileURL(`${node.cwd()}/`).href);
}

/** Node's fetch takes no file: URL. Its modules are asked for at run time, where no bundler sees them. */
function readInNode(address: string): Promise<Uint8Array<ArrayBuffer>> | undefined {
  const node = globalThis.process;
  if (!address.startsWith("file:") || !node?.getBuiltinModule) return undefined;
  const path = node.getBuiltinModule("node:url").fileURLToPath(address);
  return node.getBuiltinModule("node:fs/promises").readFile(path);
}

async function compileFrom(source: string | URL | Response | BufferSource): Promise<WebAssembly.Module> {
  const address = typeof source === "string" || source instanceof URL;
  const subject = address ? `${source}` : (source as Response).url || "The wasm";
  let bytes: Uint8Array<ArrayBuffer> | undefined;
  try {
    bytes = address ? await readInNode(subject) : undefined;
    if (bytes) return await WebAssembly.compile(bytes);
    // A Response is cloned so that opening can be tried again with it.
    const response = address
      ? await fetch(source, { headers: { accept: ACCEPT_WASM } })
      : source instanceof Response
        ? source.clone()
        : new Response(source);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    // Only streaming gets the engine's code cache, and it insists on the right type.
    if (response.headers.get("content-type") === "application/wasm")
      return await WebAssembly.compileStreaming(response);
    bytes = new Uint8Array(await response.arrayBuffer());
    return await WebAssembly.compile(bytes);
  } catch (cause) {
    throw Object.assign(new Error(await diagnose(subject, cause as Error, bytes)), { cause });
  }
}

async function diagnose(subject: string, cause: Error, bytes?: Uint8Array): Promise<string> {
  try {
    await WebAssembly.compile(Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0)); // The empty module.
  } catch {
    return "The page's Content Security Policy blocks WebAssembly. Add 'wasm-unsafe-eval' to its script-src ('unsafe-eval' for iOS 15).";
  }
  if (!(cause instanceof WebAssembly.CompileError)) {
    return `${subject} could not be loaded: ${cause.message}. ${CURE}. A CSP's connect-src must allow it.`;
  }
  const html = /^\s*</.test(new TextDecoder().decode(bytes?.subarray(0, 100)));
  return `${subject} is ${html ? "an HTML page, " : ""}not valid WebAssembly. ${CURE}.`;
}
