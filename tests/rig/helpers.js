import { Filesystem } from "@capacitor/filesystem";
import { expect } from "chai";
import * as files from "../support/files.js";
import { failure } from "./support.js";

const directory = "LIBRARY";
const sizes = async () => (await files.storedFiles()).map(({ path, size }) => `${path} ${size}`);

export default {
  async "files are listed at any depth, in bytes"(platform) {
    expect(Capacitor.getPlatform()).to.equal(platform);
    await files.writeFile("kvwasm/a/b/c.bin", btoa("1234"));
    await files.writeFile("kvwasm/d.bin", btoa("12345"));
    await files.writeFile("kvwasm/e.bin", "");
    expect(await sizes()).to.eql(["kvwasm/a/b/c.bin 4", "kvwasm/d.bin 5", "kvwasm/e.bin 0"]);
    expect(await files.readFile("kvwasm/e.bin")).to.equal("");
    await files.removeFiles();
    expect(await sizes()).to.eql([]);
  },

  async "a call can be failed or answered"() {
    await files.writeFile("kvwasm/a.bin", "AQID");
    const stop = files.interceptFiles((method, { path }) => {
      if (method === "readFile") throw new Error(`no ${path}`);
      return { answer: { files: [] } };
    });
    expect((await failure(files.readFile("kvwasm/a.bin"))).message).to.equal("no kvwasm/a.bin");
    expect(await sizes()).to.eql([]);
    stop();
    expect(await sizes()).to.eql(["kvwasm/a.bin 3"]);
  },

  async "the largest message is known, in either direction"() {
    await files.writeFile("kvwasm/a.bin", "AAAA".repeat(1000));
    expect(files.largestMessage()).to.be.within(4000, 4200);
    files.resetLargestMessage();
    await files.readFile("kvwasm/a.bin");
    expect(files.largestMessage()).to.be.within(4000, 4200);
  },

  async "a full disk refuses writes and folders, but not deleting"(platform) {
    await files.removeFiles();
    const stop = files.fillDisk(5);
    await files.writeFile("kvwasm/a.bin", "AQID");
    expect((await failure(files.writeFile("kvwasm/b.bin", "AQID"))).message).to.match(/quota|space/);
    await failure(Filesystem.mkdir({ path: "kvwasm/new", directory }));
    expect(await sizes()).to.eql(["kvwasm/a.bin 3", ...(platform === "web" ? [] : ["kvwasm/b.bin 2"])]);
    await files.removeFiles();
    stop();
    await files.writeFile("kvwasm/b.bin", "AQID");
    expect(await sizes()).to.eql(["kvwasm/b.bin 3"]);
  },
};
