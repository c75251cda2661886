// The part of `process` that means something in a Worker, with workerd's values.
import { getBuiltinModule } from "../shared/builtins.js";
import { bind } from "../shared/context.js";

export const env: Record<string, string | undefined> = {};

// Vars and secrets are there as text. One that the app did not pass is missing here too.
for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(__scope.env))) {
  const { get, value } = property;
  if (!__populateProcessEnv || __bindings.includes(name) || typeof value?.get === "function") continue;
  if (get) Object.defineProperty(env, name, property);
  else if (value !== undefined) env[name] = typeof value === "string" ? value : JSON.stringify(value);
}

export { getBuiltinModule };

export const title = "workerd";
export const argv = [title];
export const execArgv = [];
export const platform = "linux";
export const arch = "x64";
export const pid = 1;
export const versions = { node: __nodeVersion };
export const version = `v${versions.node}`;

export const cwd = () => "/bundle";
export const uptime = () => performance.now() / 1000;
export const emitWarning = (warning: unknown) => console.warn(warning);

export function nextTick(callback: (...args: unknown[]) => void, ...args: unknown[]): void {
  queueMicrotask(bind(() => callback(...args)));
}

export function hrtime([seconds, nanoseconds] = [0, 0]): number[] {
  const elapsed = Math.round(performance.now() * 1e6) - (seconds * 1e9 + nanoseconds);
  return [Math.floor(elapsed / 1e9), elapsed % 1e9];
}
hrtime.bigint = () => BigInt(Math.round(performance.now() * 1e6));

const logTo = (method: "log" | "error") => ({
  write(text: string): boolean {
    console[method](`${text}`.trimEnd());
    return true;
  },
});
export const stdout = logTo("log");
export const stderr = logTo("error");

// A Worker gets no signals and never exits, so a listener has nothing to hear.
export const on = (): object => process;
export { on as once, on as off, on as addListener, on as removeListener };

const process = {
  ...{ env, title, argv, execArgv, platform, arch, pid, versions, version, stdout, stderr },
  ...{ cwd, uptime, emitWarning, nextTick, hrtime, getBuiltinModule },
  ...{ on, once: on, off: on, addListener: on, removeListener: on },
  [Symbol.toStringTag]: "process",
};
export default process;
