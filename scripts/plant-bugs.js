// Shows that kvcore's tests reach every statement, and that they can fail: each bug
// below is planted in turn, by way of Go's overlay so that no file changes.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const BUGS = [
  ["a record outlives its second", "expiry.go", "h.expiration <= now", "h.expiration < now"],
  ["the sweep keeps to its namespace", "expiry.go", "prefix: []byte(rootPrefix)", "prefix: s.scope"],
  ["checksums go unchecked", "frame.go", "return f.sum == checksum(p[4:])^salt", "return true"],
  ["blocks are not tied to their header", "reader.go", "r.sum == r.lastSum && ", ""],
  ["a forged size is believed", "record.go", "min(MaxValueBytes, maxExpansion*r.item.Size)", "MaxValueBytes"],
  [
    "a cursor repeats its key",
    "names.go",
    "bytes.Compare(name, after) <= 0",
    "bytes.Compare(name, after) < 0",
  ],
  ["namespaces share a separator", "storagekey.go", "u == ':' || ", ""],
  [
    "a batch is undone forwards",
    "batch.go",
    "for i := len(b.done) - 1; i >= 0; i--",
    "for i := range b.done",
  ],
  ["a wipe empties the copy", "copy.go", "if marked || item.exists()", "if true"],
  ["an old origin overwrites the copy", "copy.go", "!marker.behind(head)", "marker.number > 0"],
];

process.chdir(`${import.meta.dirname}/..`);
const goTest = (...flags) => spawnSync("go", ["test", ...flags, "./kvcore"], { encoding: "utf8" }).stdout;

function report(good, line) {
  console.log(`${good ? "ok  " : "FAIL"} ${line}`);
  if (!good) process.exitCode = 1;
}

const covered = goTest("-cover");
report(/^ok.*coverage: 100\.0%/.test(covered), covered.trim());

const scratch = mkdtempSync(join(tmpdir(), "kvwasm-bugs-"));
for (const [name, file, right, wrong] of BUGS) {
  const [path, planted, overlay] = [
    resolve("kvcore", file),
    join(scratch, file),
    join(scratch, "overlay.json"),
  ];
  const source = readFileSync(path, "utf8");
  if (!source.includes(right)) throw new Error(`${file} no longer has: ${right}`);
  writeFileSync(planted, source.replace(right, wrong));
  writeFileSync(overlay, JSON.stringify({ Replace: { [path]: planted } }));
  const [, catcher] =
    goTest("-overlay", overlay, "-vet=off", "-failfast", "-timeout=1m").match(/--- FAIL: (\w+)/) ?? [];
  report(catcher, `${name}: ${catcher ? `caught by ${catcher}` : "no test failed"}`);
}
rmSync(scratch, { recursive: true });
