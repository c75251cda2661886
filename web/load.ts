// Turns the `wasm` option into a compiled module, or into an error that says what to do.
import type { WasmSource } from "./types.js";

const CURE =
  "Ship kvwasm/kv.wasm with the app (the build plugin does), or give its address as the `wasm` option";

export async function compile(source: WasmSource | undefined): Promise<WebAssembly.Module> {
  const module =
    source instanceof WebAssembly.Module
      ? source
      : await compileFrom(source ?? new URL("./kv.wasm", import.meta.url));

  const [section] = WebAssembly.Module.customSections(module, "kvwasm");
  const id = section ? new TextDecoder().decode(section) : "not kvwasm's";
  if (id === BUILD_ID) return module;
  throw new Error(
    `The wasm is of another version (${id}) than kvwasm's JavaScript (${BUILD_ID}). ` +
      "Ship the kv.wasm of the installed package, and clear any cached copy.",
  );
}

async function compileFrom(source: string | URL | Response | BufferSource): Promise<WebAssembly.Module> {
  const given = typeof source === "string" || source instanceof URL ? await download(source) : source;
  const response = given instanceof Response ? given : new Response(given);
  const subject = response.url || "The wasm";
  if (!response.ok) throw new Error(`${subject} could not be loaded: HTTP ${response.status}. ${CURE}.`);

  // Only streaming gets the engine's code cache, and it insists on the right type.
  const streams = response.headers.get("content-type") === "application/wasm";
  const bytes = streams ? undefined : new Uint8Array(await response.arrayBuffer());
  try {
    return await (bytes ? WebAssembly.compile(bytes) : WebAssembly.compileStreaming(response));
  } catch (cause) {
    throw Object.assign(new Error(await diagnose(subject, bytes)), { cause });
  }
}

async function download(url: string | URL): Promise<Response> {
  try {
    return await fetch(url);
  } catch (cause) {
    const hint = "and let the Content Security Policy's connect-src reach it";
    throw Object.assign(new Error(`${url} could not be loaded: ${cause}. ${CURE}, ${hint}.`), { cause });
  }
}

async function diagnose(subject: string, bytes?: Uint8Array): Promise<string> {
  try {
    await WebAssembly.compile(Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0)); // The empty module.
  } catch {
    return "The page's Content Security Policy blocks WebAssembly. Add 'wasm-unsafe-eval' to its script-src ('unsafe-eval' for iOS 15).";
  }
  const html = /^\s*</.test(new TextDecoder().decode(bytes?.subarray(0, 100)));
  return `${subject} is ${html ? "an HTML page, " : ""}not valid WebAssembly. ${CURE}.`;
}
