// A Web Lock for each stored request keeps a second tab from delivering it too.

type Release = () => void;

/** Resolves to nothing if another has the lock. Where there are no locks, it succeeds. */
export function tryLock(name: string): Promise<Release | undefined> {
  return new Promise((resolve) => {
    const hold = (lock: Lock | null) => (lock ? new Promise<void>(resolve) : resolve(undefined));
    const request = globalThis.navigator?.locks?.request(`kvwasm-${name}`, { ifAvailable: true }, hold);
    (request ?? Promise.reject()).catch(() => resolve(() => {}));
  });
}

/** Takes a lock that nobody else knows of yet, without waiting for it. */
export function holdLock(name: string): Release {
  const taking = tryLock(name);
  return () => void taking.then((release) => release?.());
}
