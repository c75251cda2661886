// Shows that kvcore's tests reach nearly every statement, and that they can fail: each bug
// below is planted in turn, by way of Go's overlay so that no file changes.
import { execFileSync, spawnSync } from "node:child_process";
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
  ["a listing misses new keys", "store_write.go", "s.listings.add(w.key.Joined())", ""],
  ["namespaces share a separator", "record/storagekey.go", "u == ':' || ", ""],
  ["an import is undone forwards", "store_import.go", "slices.Backward(im.done)", "slices.All(im.done)"],
  // The numbers are those of the rules in engine/doc.go.
  ["1: a covered item is replayed", "engine/wal/replay.go", "r := &Replay{From: covers,", "r := &Replay{"],
  [
    "1: the log is not replayed",
    "engine/open.go",
    "db.mem = db.mem.with(e)\n\t}\n\tlost",
    "_ = e\n\t}\n\tlost",
  ],
  [
    "1: an item outlives the import before it",
    "engine/wal/replay.go",
    " && r.items[at].manifest <= manifest",
    "",
  ],
  [
    "2: a put waits for no manifest",
    "engine/put.go",
    "err := db.flusher.commit(e); err != nil",
    "err := error(nil); func() bool { db.mem = db.mem.with(e); return false }()",
  ],
  ["2: a large value is named before it is written", "engine/put.go", "err = out.waitFor(0)", "_ = out"],
  ["2: a put in pagehide only waits", "engine/db.go", "db.unloader.keep(c)", ""],
  ["2: a hint is applied twice", "engine/hints.go", "if !h.wasApplied(at) {", "{"],
  ["2: a hint outlasts a clear", "engine/hints.go", "origin < db.history.head().Origin", "origin < 0"],
  [
    "3: a flush drops what was put meanwhile",
    "engine/flush.go",
    "db.mem = db.mem.without(flushed)",
    "db.mem = &memtable{}",
  ],
  [
    "3: a merge drops a tombstone that hides something",
    "engine/merge.go",
    "oldest: older == 0",
    "oldest: true",
  ],
  ["3: a merge that stops early drops what it has built", "engine/merge.go", "b.tables = stopped.tables", ""],
  [
    "4: a failed read counts as damage",
    "engine/reader.go",
    "if err != nil || check(data) {",
    "if check(data) {",
  ],
  ["4: an empty listing is believed", "engine/disk.go", "call.Err != nil || len(call.Names) > 0:", "true:"],
  [
    "5: a manifest settles at once",
    "engine/history.go",
    "h.db.Page.Uptime() + settleMs",
    "h.db.Page.Uptime()",
  ],
  ["5: covered items go at once", "engine/flush.go", "db.log.Bytes > db.Sizes.Log/2 && ", ""],
  [
    "5: new files are not checked",
    "engine/open.go",
    "db.recover(files, !db.launch.begun)",
    "db.recover(files, false)",
  ],
  ["6: the fallback's files are swept", "engine/sweep.go", "kept = append(kept, db.view(k.Runs))", "_ = k"],
  [
    "6: a stream's files are swept",
    "engine/sweep.go",
    "db.owner.peers.holds(db), s.held...)",
    "db.owner.peers.holds(db), 0)",
  ],
  [
    "6: a running call's files are swept",
    "engine/sweep.go",
    "readable = append(readable, db.view(v.runs, v.mems...))",
    "_ = v",
  ],
  ["6: an unread index names nothing", "engine/sweep.go", "return set, err", "return set, nil"],
  ["7: an owner lets go with no flush", "engine/owner.go", "if db.flusher.dirty() {", "if o.closed {"],
  ["7: a dead owner's items are not waited for", "engine/owner.go", "o.wait(lateItemsMs,", "o.wait(0,"],
  [
    "7: an owner's epoch is not its own",
    "engine/wal/replay.go",
    "at.After(next[before]) && ",
    "(next[before] == Position{} || !at.After(next[before])) && ",
  ],
  ["8: Go never asks for the flush", "engine/put.go", "db.planFlush()\n", "\n"],
  ["order: a get overtakes a put", "engine/order.go", "c.follow(o.last[hash])", ""],
  [
    "damage: a range gives way to an older value",
    "engine/view.go",
    "found = bytes.Compare(key, e.Until) < 0",
    "found = false",
  ],
  ["expiry: a wrong date is believed", "engine/builder.go", "b.out.db.carefulNow()", "b.out.db.seconds()"],
  ["clear: an upload outlasts it", "engine/upload.go", "u.origin != u.db.history.head().Origin", "false"],
  [
    "clear: a write under way outlasts it",
    "engine/clear.go",
    "db.disk.awaitNone(vfs.Write)",
    "_ = vfs.Write",
  ],
  ["migration: a storage that has gone back wins", "engine/migrate/migrate.go", " && !m.behind(g) }", " }"],
  [
    "migration: the old data goes before it has settled",
    "engine/sweep.go",
    "h.earlier.left && settled.Number != 0",
    "h.earlier.left",
  ],
];

process.chdir(`${import.meta.dirname}/..`);
const goTest = (...flags) => spawnSync("go", ["test", ...flags], { encoding: "utf8" }).stdout;

function report(good, line) {
  console.log(`${good ? "ok  " : "FAIL"} ${line}`);
  if (!good) process.exitCode = 1;
}

using scratch = mkdtempDisposableSync(join(tmpdir(), "kvwasm-bugs-"));
const profile = join(scratch.path, "coverage");
const passed = !goTest("-coverpkg=./kvcore/...", `-coverprofile=${profile}`, "./kvcore/...").includes("FAIL");
// The packages that only serve tests are left out.
writeFileSync(profile, readFileSync(profile, "utf8").replace(/^.*test\/.*\n/gm, ""));
const [, covered] = execFileSync("go", ["tool", "cover", `-func=${profile}`], { encoding: "utf8" }).match(
  /total:.*?([\d.]+)%/,
);
report(passed && covered >= 98, `the tests cover ${covered}% of the statements`);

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
  const packages = file.startsWith("engine/") ? ["./kvcore/engine", "./kvcore/engine/migrate"] : ["./kvcore"];
  const [, catcher] =
    goTest("-overlay", overlay, "-vet=off", "-failfast", "-timeout=1m", ...packages).match(
      /--- FAIL: (\w+)/,
    ) ?? [];
  report(catcher, `${name}: ${catcher ? `caught by ${catcher}` : "no test failed"}`);
}
