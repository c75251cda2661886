// What is read back from elements that show the Worker's pictures, by hand and by real editors.
import { Editor } from "@tiptap/core";
import { Image as TiptapImage } from "@tiptap/extension-image";
import { StarterKit } from "@tiptap/starter-kit";
import Quill from "quill";
import { svg } from "../files.js";
import { until } from "../helpers.js";

const shown = (image) => until(() => image.complete && image.naturalWidth === 2);

function everyReading(box) {
  const image = box.querySelector("img");
  const range = document.createRange();
  range.selectNodeContents(box);
  const src = image.getAttributeNode("src");
  const inert = document.implementation.createHTMLDocument();
  return [
    [box.innerHTML, box.outerHTML, box.getHTML(), new XMLSerializer().serializeToString(box)],
    [box.cloneNode(true), inert.importNode(box, true), range.cloneContents().firstChild].map(
      (copy) => copy.outerHTML,
    ),
    [
      image.src,
      image.srcset,
      image.getAttribute("src"),
      image.getAttributeNS(null, "src"),
      src.nodeValue,
      src.textContent,
    ],
    [...image.attributes].map(({ name, value }) => [name, value]),
    document.evaluate("string(.//img/@src)", box, null, XPathResult.STRING_TYPE).stringValue,
  ];
}

const readBack = (markup) => async (side) => {
  await side.store("2", svg(2));
  side.box.innerHTML = markup(side.url("file/2?a"));
  const atOnce = everyReading(side.box);
  const image = side.box.querySelector("img");
  await shown(image);
  return [atOnce, everyReading(side.box), image.currentSrc];
};

const edited = (open) => async (side) => {
  await side.store("2", svg(2));
  const save = open(
    side.box.appendChild(document.createElement("div")),
    `<p>a</p><img src="${side.url("file/2")}">`,
  );
  await shown(side.box.querySelector("img"));
  return save();
};

export default {
  "markup: an image": readBack((url) => `<p><img alt="é" src="${url}" class="a"></p>`),
  "markup: a srcset": readBack((url) => `<img srcset="${url}&b 1x,\n ${url} 4x" src="${url}">`),
  "markup: a fragment": readBack((url) => `<img src="${url}#part">`),

  async "markup: selectors"({ store, box, url, base }) {
    await store("2", svg(2));
    box.innerHTML = `<img src="${url("file/2")}">`;
    await shown(box.firstChild);
    const tests = [`="${url("file/2")}"`, `^='${base}'`, '*="file/2"', '="/other"', '^="blob:"'];
    return tests.map((test) => box.querySelectorAll(`img[src${test}]`).length);
  },

  "markup: Tiptap": edited((element, content) => {
    const editor = new Editor({ element, content, extensions: [StarterKit, TiptapImage], injectCSS: false });
    return () => {
      editor.commands.insertContentAt(1, "b");
      const saved = [editor.getHTML(), editor.getJSON(), editor.view.dom.innerHTML];
      editor.destroy();
      return saved;
    };
  }),
  "markup: Quill": edited((element, content) => {
    const quill = new Quill(element);
    quill.clipboard.dangerouslyPasteHTML(content);
    return () => [quill.root.innerHTML, quill.getSemanticHTML(), quill.getContents()];
  }),
};
