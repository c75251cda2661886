// Shows that kvcore's tests reach nearly every statement, and that they can fail: each bug
// below is planted in turn, by way of Go's overlay so that no file changes.
import { spawnSync } from "node:child_process";
import { mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const BUGS = [
  ["a record outlives its second", "record/record.go", "h.Expiration <= now", "h.Expiration < now"],
  ["the sweep reads markers", "expiry.go", ", skip: isMarker", ""],
  ["checksums go unchecked", "record/frame.go", "return f.sum == Checksum(p[4:size])^salt", "return true"],
  ["text goes unchecked", "record/reader.go", "sum != record.Sum ||", "sum == 0 ||"],
  ["blocks are not tied to their header", "record/packed.go", "r.sum != r.lastSum || ", ""],
  [
    "a forged size is believed",
    "record/packed.go",
    "min(MaxValueBytes, maxBytesPerUnit*r.Item.Units)",
    "MaxValueBytes",
  ],
  [
    "a cursor repeats its key",
    "names.go",
    "bytes.Compare(name, after) <= 0",
    "bytes.Compare(name, after) < 0",
  ],
  ["a listing misses new keys", "write.go", "s.listings.add(w.key.Joined())", ""],
  ["namespaces share a separator", "record/storagekey.go", "u == ':' || ", ""],
  ["an import is undone forwards", "import.go", "slices.Backward(im.done)", "slices.All(im.done)"],
  ["a wipe drops unflushed changes", "backup/restore.go", "return r.place(entries, false)", "return nil"],
  ["an old storage overwrites the backup", "backup/marker.go", "!b.verified && m.behind(newest)", "false"],
  ["a stream's files are removed", "backup/garbage.go", " || b.Page.Pinned(d.ID)", ""],
  [
    "the backup before loses its files",
    "backup/garbage.go",
    "b.blobs.Add(was, p.number)",
    "b.blobs.Add(was, 0)",
  ],
];

process.chdir(`${import.meta.dirname}/..`);
const goTest = (...flags) => spawnSync("go", ["test", ...flags, "./kvcore"], { encoding: "utf8" }).stdout;

function report(good, line) {
  console.log(`${good ? "ok  " : "FAIL"} ${line}`);
  if (!good) process.exitCode = 1;
}

const covered = goTest("-coverpkg=./kvcore/...");
report(covered.match(/^ok.*coverage: ([\d.]+)%/)?.[1] >= 98, covered.trim());

using scratch = mkdtempDisposableSync(join(tmpdir(), "kvwasm-bugs-"));
for (const [name, file, right, wrong] of BUGS) {
  const [path, planted, overlay] = [
    resolve("kvcore", file),
    join(scratch.path, "planted.go"),
    join(scratch.path, "overlay.json"),
  ];
  const source = readFileSync(path, "utf8");
  if (!source.includes(right)) throw new Error(`${file} no longer has: ${right}`);
  writeFileSync(planted, source.replace(right, wrong));
  writeFileSync(overlay, JSON.stringify({ Replace: { [path]: planted } }));
  const [, catcher] =
    goTest("-overlay", overlay, "-vet=off", "-failfast", "-timeout=1m").match(/--- FAIL: (\w+)/) ?? [];
  report(catcher, `${name}: ${catcher ? `caught by ${catcher}` : "no test failed"}`);
}
