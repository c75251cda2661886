// Looks at the wasm instances of this page. Import it before opening a namespace.

globalThis.spiedInstances ??= spy();

function spy() {
  const instances = [];
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => instances[instances.push(await instantiate(...args)) - 1];
  return instances;
}

export const instances = globalThis.spiedInstances;

export const memoryMiB = () => instances.at(-1).exports.mem.buffer.byteLength / (1 << 20);
