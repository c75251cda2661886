// A form that the browser submits is a navigation, which no script can answer. So it is stopped.
import type { Host } from "../hook/hook.js";
import { beforeDefault } from "./default-action.js";
import { type Undo, undoAll, wrap } from "./patch.js";

export function stopForms({ claims, onError }: Host): Undo {
  let active = true;

  function refusal(form: HTMLFormElement, submitter?: HTMLElement | null): Error | undefined {
    // Attributes, because a field named "action" or "method" hides the form's property.
    const setting = (name: string) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
    const given = setting("method")?.toUpperCase();
    if (given === "DIALOG" || !active) return;
    const method = given === "POST" ? given : "GET";
    const url = claims.claimUnlessDirect(method, setting("action") || document.URL);
    if (!url || (method === "GET" && claims.mayBeAppFile(url))) return;
    return new TypeError(
      `A <form> cannot be submitted to the Worker at ${url.pathname}, so it was stopped. In its submit ` +
        'handler, call event.preventDefault() and fetch(form.action, { method: "POST", body: new FormData(form) }).',
    );
  }

  const isSubmission = ({ isTrusted, target }: Event) => isTrusted && target instanceof HTMLFormElement;
  function stop(event: Event): void {
    const error = refusal(event.target as HTMLFormElement, (event as SubmitEvent).submitter);
    if (!error) return;
    event.preventDefault();
    onError(error);
  }

  return undoAll([
    beforeDefault("submit", isSubmission, stop).undo,
    wrap(
      HTMLFormElement.prototype,
      "submit",
      (found) =>
        function (this: HTMLFormElement) {
          const error = refusal(this);
          if (error) throw error;
          found.call(this);
        },
    ),
    () => {
      active = false;
    },
  ]);
}
