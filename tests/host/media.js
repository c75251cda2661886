// Images, audio and video whose address is the Worker's.
import { assert } from "chai";
import { open } from "../support/store.js";
import { svg, wav } from "./files.js";
import { next, routed, until, using, withWorker } from "./helpers.js";

const store = (path, body) => fetch(path, { method: "PUT", body });
const shows = (image, width) => until(() => image.complete && image.naturalWidth === width);
/** The host shows scripts the URL that was written. Another frame's getter is not patched. */
function blobOf(image) {
  const frame = document.body.appendChild(document.createElement("iframe"));
  const { get } = Object.getOwnPropertyDescriptor(
    frame.contentWindow.HTMLImageElement.prototype,
    "currentSrc",
  );
  const url = get.call(image);
  frame.remove();
  return url;
}
const isFreed = (url) =>
  fetch(url.split("#")[0]).then(
    () => false,
    () => true,
  );

/** Gives `test` an element in the page, and images that are 1 and 2 pixels wide. */
const onPage = (test, options) =>
  routed(async (context) => {
    const box = document.body.appendChild(document.createElement("div"));
    await Promise.all([1, 2].map((width) => store(`/api/local/file/${width}`, svg(width))));
    try {
      await test({ ...context, box });
    } finally {
      box.remove();
    }
  }, options);

const added = (box, tag) => box.appendChild(document.createElement(tag));

// Each puts an image of `url` into `box`, and returns it.
const WAYS = {
  src: (box, src) => Object.assign(added(box, "img"), { src }),
  srcset: (box, url) => Object.assign(added(box, "img"), { srcset: `${url} 1x, /other.png 3x` }),
  "setAttribute before insertion, as React does"(box, url) {
    const image = document.createElement("img");
    image.setAttribute("src", url);
    return box.appendChild(image);
  },
  "src on a template's clone, as Svelte does"(box, src) {
    const { content } = Object.assign(document.createElement("template"), { innerHTML: "<img>" });
    return box.appendChild(Object.assign(content.firstChild.cloneNode(), { src }));
  },
  innerHTML(box, url) {
    box.innerHTML = `<p><img src="${url}"></p>`;
    return box.querySelector("img");
  },
  "insertAdjacentHTML of a picture"(box, url) {
    box.insertAdjacentHTML("beforeend", `<picture><source srcset="${url}"><img></picture>`);
    return box.querySelector("img");
  },
  outerHTML(box, url) {
    added(box, "span").outerHTML = `<img src="${url}">`;
    return box.querySelector("img");
  },
  "a clone of one that is still loading": (box, src) =>
    box.appendChild(Object.assign(new Image(), { src }).cloneNode()),
  "a shadow root, as in Ionic"(box, url) {
    const root = added(box, "div").attachShadow({ mode: "closed" });
    root.innerHTML = `<img src="${url}">`;
    return root.firstChild;
  },
};

const byEachWay = Object.entries(WAYS).map(([name, add]) => [
  `an image set by ${name} shows, and is freed when it goes`,
  onPage(async ({ box, probe, deployed }) => {
    for (const origin of ["", deployed]) {
      const { query, changed } = probe();
      const image = add(box, `${origin}/api/local/file/2${query}`);
      await shows(image, 2);
      assert.deepEqual(await changed(), ["device"]);
      const currentSrc = blobOf(image);
      assert.isFalse(await isFreed(currentSrc));
      box.replaceChildren();
      await until(() => isFreed(currentSrc));
    }
  }),
]);

export default {
  ...Object.fromEntries(byEachWay),

  "a cloned template shows with no error event, as do a clone and an image that comes back": onPage(
    async ({ box }) => {
      const template = Object.assign(document.createElement("template"), {
        innerHTML: '<img src="/api/local/file/2">',
      });
      const errors = [];
      box.addEventListener("error", (event) => errors.push(event), true);
      box.append(template.content.cloneNode(true));
      const image = box.firstChild;
      await shows(image, 2);
      assert.isEmpty(errors);

      const [currentSrc, { outerHTML }] = [blobOf(image), image];
      image.remove();
      await until(() => isFreed(currentSrc));
      box.innerHTML = outerHTML;
      box.append(image);
      await Promise.all([...box.children].map((each) => shows(each, 2)));
    },
  ),

  "the last src wins, reads back, and frees the one before": onPage(async ({ box }) => {
    const image = WAYS.src(box, "/api/local/file/1");
    assert.deepEqual([image.src, image.complete], [`${location.origin}/api/local/file/1`, false]);
    await image.decode();
    const currentSrc = blobOf(image);
    image.src = "/api/local/hang";
    image.src = "/api/local/file/2";
    await shows(image, 2);
    assert.isTrue(await isFreed(currentSrc));

    image.src = "/api/local/file/1";
    image.removeAttribute("src");
    await fetch("/api/local/file/1");
    assert.equal(image.src, "");
  }),

  async "the next host takes over the images, also in a shadow root"(setting) {
    const box = added(document.body, "div");
    const root = box.attachShadow({ mode: "open" });
    root.innerHTML = '<img src="/api/local/file/own">';
    for (const width of [1, 2]) {
      await using(await open("host"), ({ api }) =>
        api.put("own", svg(width).stream(), { metadata: { type: "image/svg+xml" } }),
      );
      await routed(() => shows(root.firstChild, width))(setting);
    }
    box.remove();
  },

  "markup keeps its text, and a document that loads nothing is left as it is": onPage(
    async ({ box, deployed }) => {
      const tag = `<img src="${deployed}/api/local/file/1">`;
      box.innerHTML = `<textarea>${tag}</textarea>${tag}`;
      assert.equal(box.firstChild.value, tag);
      await shows(box.lastChild, 1);

      const { body } = new DOMParser().parseFromString("<img>", "text/html");
      body.firstChild.setAttribute("src", `${deployed}/api/local/file/1`);
      assert.equal(body.innerHTML, tag);
    },
  ),

  "a missing image gives an error event, and is not tried in the cloud": onPage(
    async ({ box, probe, deployed }) => {
      const { query, changed } = probe();
      await next(WAYS.src(box, `${deployed}/api/local/file/none${query}`), "error");
      assert.deepEqual(await changed(), ["device"]);
    },
  ),

  "a lazy image waits until it is near the screen": onPage(async ({ box, probe }) => {
    const { query, changed } = probe();
    box.style.paddingTop = "3000vh";
    const image = Object.assign(added(box, "img"), { loading: "lazy", src: `/api/local/file/2${query}` });
    assert.isEmpty(await changed());
    box.style.paddingTop = "0";
    await shows(image, 2);
  }),

  "a remote image comes from the cloud, and its full address is left to the browser": onPage(
    async ({ box, deployed }) => {
      await store("/api/team/file/3", svg(3));
      await shows(WAYS.src(box, "/api/team/file/3"), 3);
      assert.equal(
        WAYS.src(box, `${deployed}/api/team/file/3`).attributes.src.value,
        `${deployed}/api/team/file/3`,
      );
    },
  ),

  "audio and video load, and play waits for the Worker": onPage(async ({ box, probe, deployed }) => {
    await store("/api/local/file/sound", wav());
    const { query, changed } = probe();
    const url = `${deployed}/api/local/file/sound${query}`;
    box.innerHTML = `<audio src="${url}"></audio><video poster="/api/local/file/1"><source src="${url}"></video>`;
    const players = [...box.children, new Audio(url)];
    await until(() => players.every(({ duration }) => duration === 1));

    const video = Object.assign(added(box, "video"), { muted: true, src: url });
    await video.play();
    assert.deepEqual(await changed(), ["device"]);
  }),

  "a player starts at the time in its fragment, or at one set early, but not at one in its query": onPage(
    async () => {
      await store("/api/local/file/sound", wav());
      const paths = ["#t=0.5", "", "?a&t=0.7"].map((end) => `/api/local/file/sound${end}`);
      const players = paths.map((path) => new Audio(path));
      players[1].currentTime = 0.25;
      await until(() => players.every(({ readyState, seeking }) => readyState > 1 && !seeking));
      assert.deepEqual(
        players.map((player) => [player.currentTime.toFixed(2), player.getAttribute("src")]),
        ["0.50", "0.25", "0.00"].map((time, i) => [time, paths[i]]),
      );
    },
  ),

  "an alias that got out, as by the clipboard, still shows after its blob has gone": onPage(
    async ({ box }) => {
      const image = WAYS.src(box, "/api/local/file/2");
      await shows(image, 2);
      const alias = blobOf(image);
      image.remove();
      await until(() => isFreed(alias));
      box.innerHTML = `<img src="${alias}">`;
      await shows(box.firstChild, 2);
      assert.equal(box.innerHTML, '<img src="/api/local/file/2">');
    },
  ),

  "markup that was saved under version 0.2 is repaired": onPage(async ({ box }) => {
    box.innerHTML = `<img src="blob:${location.origin}/gone" data-kvwasm-src="/api/local/file/2">`;
    await shows(box.firstChild, 2);
    assert.equal(box.innerHTML, '<img src="/api/local/file/2">');
  }),

  "with a baseURL that has no path, the app's own images still show": () =>
    withWorker(
      () => new Response(null, { status: 404 }),
      () => shows(Object.assign(new Image(), { src: "/logo.svg" }), 5),
      { baseURL: "https://worker.invalid" },
    ),
};
