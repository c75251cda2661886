//go:build js && wasm

package jsbridge

import (
	"encoding/base64"

	"kvwasm/kvcore"
)

// The exports behind CapacitorKV. Files cross in base64, as the Filesystem plugin has them.

// backup gathers the arguments of one turn.
var backup kvcore.Backup

//go:wasmexport copyFolder
func copyFolder() { giveText([]byte(store.CopyFolder())) }

//go:wasmexport addFile
func addFile(size, ref int32) {
	file := kvcore.File{Name: text(0).String(), Size: int(size)}
	if ref != 0 {
		file.Content = base64.NewDecoder(base64.StdEncoding, &held{host: storage, ref: int(ref)})
	}
	backup.Files = append(backup.Files, file)
}

//go:wasmexport addClear
func addClear() { backup.Changes.Clear(text(0)) }

//go:wasmexport addChange
func addChange(ref, size int32) { backup.Changes.Set(text(0), item{ref, size}.core()) }

// planCopy replies with the plan's three lists in a row, and their lengths.
//
//go:wasmexport planCopy
func planCopy() int32 {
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

// copyTurn replies with the new segment, and with three names, each of which
// may be empty: the segment's name, a report of damage, and one of no room.
//
//go:wasmexport copyTurn
func copyTurn(kind int32, stamp uint32, inUse bool) int32 {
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
