// Links to the Worker. What a download saves is read from the last link that is clicked.
import { assert } from "chai";
import { answering, routed, until } from "./helpers.js";

const answer = (...args) => answering("local", ...args);

const withLinks = (test) => async (setting) => {
  const [errors, saved] = [[], []];
  const { click } = HTMLElement.prototype;
  HTMLElement.prototype.click = function () {
    if (this.href?.startsWith("blob:")) saved.push(this);
    else click.call(this);
  };
  const box = document.body.appendChild(document.createElement("div"));
  async function nextSaved() {
    await until(() => saved.length > 0);
    const { href, download } = saved.shift();
    return [download, await (await fetch(href)).text()];
  }
  try {
    const onBackgroundError = ({ message }) => errors.push(message);
    await routed((context) => test({ ...context, box, errors, nextSaved }), { onBackgroundError })(setting);
  } finally {
    HTMLElement.prototype.click = click;
    box.remove();
  }
};

const link = (href, download) => Object.assign(document.createElement("a"), { href, download });

export default {
  "a download is the Worker's answer, however the link is clicked": withLinks(
    async ({ box, nextSaved, deployed }) => {
      box.innerHTML = `<a href="${answer("one", {})}" download><b>Export</b></a>`;
      box.querySelector("b").click();
      assert.deepEqual(await nextSaved(), ["text", "one"]);

      link(deployed + answer("two", {}), "given.txt").click();
      assert.deepEqual(await nextSaved(), ["given.txt", "two"]);

      const headers = { "Content-Disposition": "attachment; filename=a.txt; filename*=UTF-8''%C3%A9.txt" };
      link(answer("three", headers), "given.txt").dispatchEvent(new MouseEvent("click"));
      assert.deepEqual(await nextSaved(), ["é.txt", "three"]);
    },
  ),

  "a download that fails, and a navigation, are reported": withLinks(async ({ box, errors }) => {
    link(answer("", {}, 404), "").click();
    await until(() => errors.length > 0);
    box.innerHTML = '<a href="/api/local/page"></a>';
    box.firstChild.click();
    assert.match(
      errors.join(),
      /not downloaded.*404.*cannot navigate to the Worker at \/api\/local\/page.*Fetch it/,
    );
    assert.throws(() => window.open("/api/local/page"), /cannot navigate/);
  }),

  "a link that the app handles is left alone": withLinks(async ({ box, errors, probe }) => {
    const { query, changed } = probe();
    box.append(link(`/api/local${query}`, ""));
    box.addEventListener("click", (event) => event.preventDefault());
    box.firstChild.click();
    assert.deepEqual([await changed(), errors], [[], []]);
  }),
};
