// A `ratelimits` binding. It counts in memory, in windows that follow the clock, as Wrangler's does.

interface Settings {
  limit: number;
  period: number;
  /** Bindings with the same `namespace_id` share their counts. The id itself stays out of the bundle. */
  group: number;
}

const PERIODS = [10, 60];

/** By group and period. Only the present window is kept. */
const windows = new Map<string, { number: number; counts: Map<string, number> }>();

class Ratelimit {
  readonly #settings: Settings;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  async limit(options: { key?: string; limit?: number; period?: number; delta?: number }) {
    if (typeof options !== "object" || !options) throw new Error("limit() needs options such as { key }.");
    const { group, ...defaults } = this.#settings;
    const { key = "", limit = defaults.limit, period = defaults.period, delta = 1, ...rest } = options;
    const [unknown] = Object.keys(rest);
    if (unknown !== undefined) throw new Error(`limit() has no option "${unknown}".`);
    if (typeof key !== "string") throw new Error(`A rate limit's key must be a string, not ${key}.`);
    if (typeof limit !== "number") throw new Error(`A rate limit's limit must be a number, not ${limit}.`);
    if (!PERIODS.includes(period)) throw new Error(`A rate limit's period must be 10 or 60, not ${period}.`);
    const weight = weightOf(delta);

    const counts = countsNow(`${group} ${period}`, Math.floor(Date.now() / (period * 1000)));
    const count = counts.get(key) ?? 0;
    if (count < limit) counts.set(key, count + weight);
    return { success: count < limit };
  }
}

function weightOf(delta: number): number {
  const message = `A rate limit's delta must be from 1 to 2^32 - 1, not ${delta}.`;
  if (!(delta >= 0 && delta < 2 ** 32)) throw new TypeError(message);
  if (delta < 1) throw new RangeError(message);
  return Math.trunc(delta);
}

function countsNow(name: string, number: number): Map<string, number> {
  let window = windows.get(name);
  if (window?.number !== number) {
    window = { number, counts: new Map() };
    windows.set(name, window);
  }
  return window.counts;
}

export const create = (settings: Settings) => new Ratelimit(settings);
