//go:build js && wasm

package jsbridge

import (
	"encoding/base64"

	"kvwasm/kvcore"
)

// The exports behind CapacitorKV. Files cross in base64, as the Filesystem plugin has them.

// backup gathers the arguments of one turn.
var backup kvcore.Backup

// CopyFolder gives the path of the namespace's copy.
//
//go:wasmexport copyFolder
func CopyFolder() { giveText([]byte(store.CopyFolder())) }

// AddFile adds a file to the next turn, with its content if ref is not 0.
//
//go:wasmexport addFile
func AddFile(size, ref int32) {
	file := kvcore.File{Name: text(0).String(), Size: int(size)}
	if ref != 0 {
		file.Content = base64.NewDecoder(base64.StdEncoding, &held{host: storage, ref: int(ref)})
	}
	backup.Files = append(backup.Files, file)
}

// AddClear adds a cleared prefix to the next turn.
//
//go:wasmexport addClear
func AddClear() { backup.Changes.Clear(text(0)) }

// AddChange adds a name's new record to the next turn, or its removal if ref is 0.
//
//go:wasmexport addChange
func AddChange(ref, size int32) { backup.Changes.Set(text(0), item{ref, size}.core()) }

// PlanCopy replies with the plan's three lists in a row, and their lengths.
//
//go:wasmexport planCopy
func PlanCopy() int32 {
	plan := kvcore.PlanCopy(backup.Files)
	backup = kvcore.Backup{}
	results.begin()
	for i, names := range [][]string{plan.Chain, plan.Merge, plan.Obsolete} {
		shared.words.counts[i] = int32(len(names))
		addNames(names...)
	}
	return results.end(nil)
}

func addNames(names ...string) {
	for _, name := range names {
		results.Add(&kvcore.Entry{Key: []byte(name)})
	}
}

// CopyTurn replies with the new segment, and with three names, each of which
// may be empty: the segment's name, a report of damage, and one of no room.
//
//go:wasmexport copyTurn
func CopyTurn(kind int32, stamp uint32, inUse bool) int32 {
	turn := backup
	backup = kvcore.Backup{}
	out := base64.NewEncoder(base64.StdEncoding, results.begin())
	turn.Stamp, turn.InUse, turn.Out = stamp, inUse, out
	outcome, err := [...]func(*kvcore.Backup) (kvcore.Outcome, error){store.Settle, store.BackUp, store.Merge}[kind](&turn)
	if err != nil || outcome.NoRoom != nil {
		storage.forgetUndone(err)
	}
	_ = out.Close() // A reply cannot fail.
	addNames(outcome.Publish, message(outcome.Damage), message(outcome.NoRoom))
	return results.end(err)
}

func message(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
