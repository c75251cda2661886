//go:build js && wasm

package jsbridge

import "kvwasm/kvcore"

// The exports behind import, export, clear, usage and watch.

//go:wasmexport checkImportSize
func checkImportSize(pairs int32, bytes float64) int32 {
	return status(kvcore.CheckImportSize(int(pairs), bytes))
}

//go:wasmexport decodeFile
func decodeFile(ref int32) int32 {
	return results.end(kvcore.DecodeFile(results.begin(), &held{host: storage, ref: int(ref)}))
}

//go:wasmexport checkEntry
func checkEntry() int32 {
	options := putOptions()
	return status(store.CheckEntry(text(0), &options))
}

var importing *kvcore.Import

//go:wasmexport beginImport
func beginImport(overwrite bool) { importing = store.BeginImport(overwrite) }

//go:wasmexport importEntry
func importEntry() int32 {
	options := putOptions()
	err := importing.Add(text(0), &options, body())
	if err != nil {
		importing = nil
		storage.forgetUndone(err)
	}
	return status(err)
}

//go:wasmexport endImport
func endImport() {
	shared.words.counts = [3]int32{int32(importing.Written), int32(importing.Skipped), int32(importing.Expired)}
	importing = nil
}

//go:wasmexport exportAll
func exportAll() int32 { return results.end(store.Export(text(0), results.begin())) }

//go:wasmexport clear
func clearAll() int32 { return status(store.Clear(text(0))) }

//go:wasmexport usage
func usage() int32 {
	u, err := store.Usage()
	shared.words.counts = [3]int32{int32(u.Keys), int32(u.ValueBytes), int32(u.StoredBytes)}
	return status(err)
}

//go:wasmexport storagePrefix
func storagePrefix() int32 {
	prefix, err := store.StoragePrefix(text(0))
	giveText(prefix)
	return status(err)
}

//go:wasmexport keyOf
func keyOf() int32 {
	key, ok := store.KeyOf(text(0))
	if !ok {
		return statusMissing
	}
	giveText(key)
	return statusDone
}
