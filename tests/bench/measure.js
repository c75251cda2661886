// Times contenders in turn, round after round, so that each meets the same noise.
import { sleep } from "../support/store.js";

const SAMPLE_MS = 20;

const median = (numbers) => numbers.sort((a, b) => a - b)[numbers.length >> 1];

/**
 * Returns each contender's median microseconds for a call. `prepare` gives
 * `{ call(i), check(result, i) }`, with `calls` if a sample must have just so many.
 */
export async function race(contenders, rounds, prepare) {
  const samples = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  const counts = {};
  for (let round = 0; round < rounds; round++) {
    // Each round starts with another, so none always follows the same one.
    const all = Object.entries(contenders);
    for (const [name, contender] of [...all.slice(round % all.length), ...all.slice(0, round % all.length)]) {
      if (contender.slow && round >= 3) continue;
      const trial = await prepare(contender, name);
      await sleep(15); // Lets the browser's other processes take in the writes so far.
      counts[name] ??= trial.calls ?? (await warmUp(trial));
      samples[name].push(await sample(trial, counts[name]));
    }
  }
  return Object.fromEntries(Object.entries(samples).map(([name, times]) => [name, median(times)]));
}

/** Runs the call until the engine has compiled it, and returns how many make a sample. */
async function warmUp(trial) {
  let calls = 1;
  for (const start = performance.now(); performance.now() - start < 5 * SAMPLE_MS;) {
    calls = Math.min(10 * calls, Math.ceil((1000 * SAMPLE_MS) / Math.max(0.1, await sample(trial, calls))));
  }
  return calls;
}

let serial = 0;

async function sample({ call, check, calls: fixed }, calls) {
  // Numbering goes on from sample to sample, so no put repeats the value that is there.
  const first = fixed ? 0 : serial;
  serial += calls;
  let result;
  const start = performance.now();
  for (let i = first; i < first + calls; i++) result = await call(i);
  const elapsed = performance.now() - start;
  await check(result, first + calls - 1);
  return (1000 * elapsed) / calls;
}
