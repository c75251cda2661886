// Taking the place of what the browser does after an event, once the app has had its turn.
import type { Undo } from "./patch.js";
import { eachRoot } from "./roots.js";

/** Calls `act` for each event of the type whose default the app's listeners do not prevent. */
export function beforeDefault(type: string, wanted: (event: Event) => boolean, act: (event: Event) => void) {
  let active = true;
  const seen = new WeakSet<Event>();
  function listener(event: Event): void {
    if (!active || seen.has(event) || !wanted(event)) return;
    seen.add(event);
    afterListeners(event, () => !event.defaultPrevented && act(event));
  }
  // A shadow root's listener goes with the root.
  const stopWatching = eachRoot((root) =>
    (root === document ? window : root).addEventListener(type, listener, true),
  );
  const undo: Undo = () => {
    active = false;
    stopWatching();
    window.removeEventListener(type, listener, true);
  };
  return { listener, undo };
}

/** Calls `last` when the app's own listeners have run, also if one of them stops the event on its way. */
function afterListeners(event: Event, last: () => void): void {
  const path = event.composedPath();
  const end = event.bubbles ? path[path.length - 1] : path[0];
  function check(seen: Event): void {
    const isAtEnd = event.eventPhase !== Event.CAPTURING_PHASE && event.currentTarget === end;
    if (seen === event && (event.cancelBubble || isAtEnd)) last();
  }
  for (const target of path) {
    for (const capture of [true, false]) {
      target.addEventListener(event.type, check, capture);
      setTimeout(() => target.removeEventListener(event.type, check, capture));
    }
  }
  // A listener that is added to the current target does not run, so `check` would not follow one there.
  const { currentTarget } = event;
  event.stopPropagation = () => {
    Event.prototype.stopPropagation.call(event);
    if (event.currentTarget === currentTarget && event.eventPhase === Event.CAPTURING_PHASE) last();
  };
  event.stopImmediatePropagation = () => {
    Event.prototype.stopImmediatePropagation.call(event);
    last();
  };
}
