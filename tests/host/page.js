// Beacons, EventSource and forms.
import { assert } from "chai";
import { next, routed, until } from "./helpers.js";

const errors = [];
const reporting = (test) => routed(test, { onBackgroundError: ({ message }) => errors.push(message) });

/** Gives `test` a form that opens in a frame, and the errors that the host reports. */
async function withForm(markup, test, { inShadow } = {}) {
  const holder = document.body.appendChild(document.createElement("div"));
  const root = inShadow ? holder.attachShadow({ mode: "closed" }) : holder;
  root.innerHTML = markup;
  const frame = document.body.appendChild(Object.assign(document.createElement("iframe"), { name: "frame" }));
  errors.length = 0;
  try {
    await test(Object.assign(root.querySelector("form"), { target: "frame" }), errors);
  } finally {
    holder.remove();
    frame.remove();
  }
}

export default {
  "a beacon changes its route's store": routed(async ({ probe, deployed, runtime }) => {
    for (const origin of ["", deployed]) {
      const [local, remote] = [probe(), probe()];
      assert.isTrue(navigator.sendBeacon(`${origin}/api/local${local.query}`, "body"));
      navigator.sendBeacon(`${origin}/api/team${remote.query}`, "body");
      await runtime.drain();
      assert.deepEqual(await local.changed(), ["device"]);
      await until(async () => `${await remote.changed()}` === "cloud");
    }
  }),

  "an EventSource gets the Worker's events, and resumes after the last": routed(
    async ({ probe, deployed }) => {
      for (const [url, store] of [
        ["/api/local", "device"],
        [`${deployed}/api/local`, "device"],
        ["/api/team", "cloud"],
      ]) {
        const { query, changed } = probe();
        const source = new EventSource(`${url}/events${query}`);
        assert.instanceOf(source, EventSource);
        assert.equal((await next(source, "message")).data, "héllo 1");
        assert.equal((await next(source, "message")).data, "héllo 2");
        source.close();
        assert.deepEqual(await changed(), [store]);
      }
    },
  ),

  async "dispose closes an EventSource"(setting) {
    let source;
    await routed(() => {
      source = new EventSource("/api/local/hang");
    })(setting);
    assert.equal(source.readyState, EventSource.CLOSED);
  },

  "a plain form is stopped, and the error names the cure": reporting(async ({ probe, deployed }) => {
    const { query, changed } = probe();
    const action = `${deployed}/api/local${query}`;
    for (const [markup, options] of [
      [`<form method="post" action="${action}"><input name="action"><button></button></form>`],
      [`<form method="post" action="${action}" onsubmit="event.stopPropagation()"><button></button></form>`],
      [`<form action="${action}" onsubmit="event.stopImmediatePropagation()"><button></button></form>`],
      [`<form action="/other"><button formmethod="post" formaction="${action}"></button></form>`],
      [`<form method="post" action="${action}"><button></button></form>`, { inShadow: true }],
    ]) {
      const test = (form, errors) => {
        let submit;
        const keep = (event) => {
          submit = event;
        };
        form.addEventListener("submit", keep, true);
        form.querySelector("button").click();
        assert.isTrue(submit.defaultPrevented, markup);
        assert.match(errors.join(), /<form> cannot be submitted.*fetch/);
      };
      await withForm(markup, test, options);
    }
    await withForm(`<form action="${action}"></form>`, (form) => assert.throws(() => form.submit(), /fetch/));
    assert.isEmpty(await changed());
  }),

  async "so is one in a closed root from before this host, or whose event the window stops"(setting) {
    const holder = document.body.appendChild(document.createElement("div"));
    let root;
    await routed(() => {
      root = holder.attachShadow({ mode: "closed" });
    })(setting);
    const markup = '<form method="post" action="/api/local" target="frame"></form>';
    await reporting(() =>
      withForm(markup, (form, errors) => {
        root.innerHTML = markup;
        root.firstChild.requestSubmit();
        addEventListener("submit", (event) => event.stopPropagation(), { capture: true, once: true });
        form.requestSubmit();
        assert.lengthOf(errors, 2);
      }),
    )(setting);
    holder.remove();
  },

  "a form that the app handles, or that goes to the cloud, is left alone": reporting(
    async ({ probe, deployed }) => {
      await withForm(`<form method="post" action="/api/local"></form>`, (form, errors) => {
        addEventListener("submit", (event) => event.preventDefault(), { once: true });
        form.requestSubmit();
        assert.isEmpty(errors);
      });
      const { query, changed } = probe();
      await withForm(`<form method="post" action="${deployed}/api/team${query}"></form>`, (form) => {
        form.requestSubmit();
        return until(async () => `${await changed()}` === "cloud");
      });
    },
  ),
};
