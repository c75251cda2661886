import { expect } from "chai";
import { failure } from "./support.js";

const text = async (url, init) => (await fetch(url, init)).text();
const bytes = Uint8Array.of(0xff, 0xd8, 0x00, 0x80);
const type = "application/octet-stream";

export default {
  async "requests go by the native side, which keeps the cookies"(_, remote) {
    expect([await text(remote), await text(remote), document.cookie]).to.eql(["GET  ", "GET  seen=1", ""]);
    const xhr = new XMLHttpRequest();
    xhr.open("PUT", remote);
    xhr.setRequestHeader("Content-Type", "text/plain");
    xhr.send("a");
    await new Promise((resolve) => xhr.addEventListener("loadend", resolve));
    expect(xhr.responseText).to.equal("PUT 61 seen=1");
  },

  async "binary bodies arrive whole"(_, remote) {
    const post = async (body) => (await text(remote, { method: "POST", body })).split(" ")[1];
    const file = new File([bytes], "a.bin", { type });
    const form = new FormData();
    form.set("a", file);
    expect(await post(form)).to.contain("0d0affd800800d0a");
    for (const body of [file, new Blob([bytes], { type }), bytes])
      expect(await post(body)).to.equal("ffd80080");
  },

  async "only the harness's servers can be reached"(_, _remote, unlisted) {
    expect(await failure(fetch(unlisted))).to.be.instanceOf(TypeError);
    expect((await failure(fetch(unlisted, { method: "POST" }))).message).to.contain("only loopback servers");
  },
};
