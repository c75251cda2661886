// `ctx.tracing`. Nothing on the device collects traces, so it is as workerd's is when tracing is off.

class Span {
  get isTraced(): boolean {
    return false;
  }

  spanContext() {
    return { traceId: "0".repeat(32), spanId: "0".repeat(16), traceFlags: 0 };
  }

  recordException(): void {}

  end(): void {}
}

for (const name of ["setAttribute", "setAttributes", "setStatus", "updateName", "addLink", "addLinks"]) {
  Reflect.set(Span.prototype, name, function (this: Span) {
    return this;
  });
}

/** A span holds nothing, so one serves for all, and is the active one after any `await`. */
const span = new Span();

type Work = (...args: unknown[]) => unknown;

const enterSpan = (_name: string, work: Work, ...args: unknown[]) => work(span, ...args);

export const tracing = {
  Span,
  enterSpan,
  startActiveSpan: enterSpan,
  startSpan: () => span,
  getActiveSpan: () => span,
  withActiveSpan: (_span: Span, work: Work, ...args: unknown[]) => work(...args),
};
