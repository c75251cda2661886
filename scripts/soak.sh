#!/bin/sh
# The long runs behind docs/guarantees.md.
set -eu

# These take as long as all the rest, so they run beside it, and print at the end.
log=$(mktemp)
go test -count=1 -v -timeout 1h -tags soak ./tests/native >"$log" 2>&1 &
native=$!
trap 'wait; cat "$log"; rm "$log"' EXIT

go test -count=1 -v -timeout 30m -run TestAgainstAMap ./kvcore -seeds 100 -calls 5000
go test -count=1 -timeout 30m -run TestHistories ./kvcore/engine -seeds 3000
for target in ./FuzzRecord ./FuzzStorageKey ./FuzzCursor engine/wal/FuzzItem engine/table/FuzzTable engine/blob/FuzzPart \
	engine/manifest/FuzzManifest engine/manifest/FuzzIndex engine/migrate/FuzzBackupFile; do
	go test -run '^$' -fuzz "^${target##*/}\$" -fuzztime 20s "./kvcore/${target%/*}"
done
node scripts/plant-bugs.js
go test -count=1 -v -p 1 -timeout 1h -tags soak -run 'Histories|RealTTL|Kill|TwoTabs|Memory' ./tests/parity ./tests/store
wait "$native"
