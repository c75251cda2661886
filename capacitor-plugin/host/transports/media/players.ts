// What scripts see of a player while it waits for the Worker.
import { wrap, wrapGetter, wrapSetter } from "../patch.js";
import type { Player } from "./player.js";
import { isUnpatched } from "./unpatched.js";

const WHILE_WAITING: Record<string, (player: Player) => unknown> = {
  readyState: () => HTMLMediaElement.HAVE_NOTHING,
  duration: () => Number.NaN,
  ended: () => false,
  error: () => null,
  paused: ({ attempt }) => attempt.wish !== "play",
  currentTime: ({ attempt }) => attempt.startTime ?? 0,
  networkState: ({ attempt }) => HTMLMediaElement[attempt.isDeferred ? "NETWORK_IDLE" : "NETWORK_LOADING"],
};

/** `playerOf` gives nothing for an element that has never had one of the Worker's URLs. There is no undo. */
export function interceptPlayers(playerOf: (element: HTMLMediaElement) => Player | undefined): void {
  const { prototype } = HTMLMediaElement;
  const anyPlayer = (element: HTMLMediaElement) => (isUnpatched() ? undefined : playerOf(element));
  const waiting = (element: HTMLMediaElement) => {
    const player = anyPlayer(element);
    return player?.isWaiting ? player : undefined;
  };

  for (const [name, get] of Object.entries(WHILE_WAITING)) {
    wrapGetter(prototype, name, (element, found) => {
      const player = waiting(element);
      return player ? get(player) : found();
    });
  }
  wrapSetter(prototype, "currentTime", (element, time, found) => {
    const player = waiting(element);
    if (player && Number.isFinite(Number(time))) player.attempt.startTime = Number(time);
    else found(time);
  });
  wrapGetter(
    prototype,
    "playbackRate",
    (element, found) => waiting(element)?.attempt.playbackRate ?? found(),
  );
  wrapSetter(prototype, "playbackRate", (element, rate, found) => {
    const player = waiting(element);
    if (player && !player.attempt.isSwapping && Number.isFinite(Number(rate))) player.setRate(Number(rate));
    else found(rate);
  });
  wrapSetter(prototype, "preload", (element, value, found) => {
    found(value);
    waiting(element)?.resume();
  });
  wrap(
    prototype,
    "play",
    (found) =>
      function (this: HTMLMediaElement) {
        return waiting(this)?.play(found.call(this)) ?? found.call(this);
      },
  );
  wrap(
    prototype,
    "pause",
    (found) =>
      function (this: HTMLMediaElement) {
        anyPlayer(this)?.pause();
        found.call(this);
      },
  );
  wrap(
    prototype,
    "load",
    (found) =>
      function (this: HTMLMediaElement) {
        const player = anyPlayer(this);
        if (player) player.load(() => found.call(this));
        else found.call(this);
      },
  );
}
