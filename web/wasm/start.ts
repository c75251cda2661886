import defineGo from "go:glue";
import { Core } from "./core.js";
import { decode } from "./memory.js";

interface Go {
  importObject: WebAssembly.Imports;
  exit(code: number): void;
  run(instance: WebAssembly.Instance): Promise<void>;
}

export interface Program {
  core: Core;
  /** Set once Go has died. Nothing may enter it after that. */
  death?: Error;
  die(cause: unknown): Error;
}

/** Starts a Go program whose idea of the global object is private to it. */
export async function start(module: WebAssembly.Module): Promise<Program> {
  let printed = "";
  const program: Program = {
    core: new Core(),
    die(cause) {
      const reason = printed.split("\n")[0] || cause;
      const message = `kvwasm's Go runtime stopped (${reason}); the next call starts a new one`;
      program.death ??= Object.assign(new Error(message), { cause, output: printed });
      for (const tell of program.core.onDeath.splice(0)) tell(program.death);
      return program.death;
    },
  };

  const fs = {
    writeSync(_fd: number, bytes: Uint8Array) {
      printed += decode(bytes);
    },
  };
  // Go's own timers run it outside any call.
  const timer = (resume: () => void, delay: number) =>
    setTimeout(() => {
      try {
        if (!program.death) resume();
      } catch (cause) {
        program.die(cause);
      }
    }, delay);
  const scope = {
    imports: program.core.imports,
    layout: program.core.at,
    crypto,
    performance,
    TextEncoder,
    TextDecoder,
    Object,
    Array,
  };
  defineGo(scope, fs, timer);

  const added = scope as unknown as { Go: new () => Go; idle(): void };
  const go = new added.Go();
  // Throwing unwinds the export that was running, which would otherwise never return properly.
  go.exit = (code) => {
    throw new Error(`exit status ${code}`);
  };
  const instance = await WebAssembly.instantiate(module, go.importObject);
  // run() never resolves. It has already rejected if Go died on the way to being ready.
  await Promise.race([go.run(instance), undefined]).catch((cause) => Promise.reject(program.die(cause)));
  program.core.attach(instance.exports, added.idle);
  return program;
}
