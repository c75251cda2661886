//go:build js && wasm

package jsbridge

import "kvwasm/kvcore"

// The exports behind import, export, clear, usage and watch.

// CheckImportSize refuses an import with at least this many pairs or bytes.
//
//go:wasmexport checkImportSize
func CheckImportSize(pairs int32, bytes float64) int32 {
	return status(kvcore.CheckImportSize(int(pairs), bytes))
}

// DecodeFile replies with the text of a held file.
//
//go:wasmexport decodeFile
func DecodeFile(ref int32) int32 {
	return results.end(kvcore.DecodeFile(results.begin(), &held{host: storage, ref: int(ref)}))
}

// CheckEntry checks the key and options of an entry.
//
//go:wasmexport checkEntry
func CheckEntry() int32 {
	options := putOptions()
	return status(store.CheckEntry(text(0), &options))
}

var importing *kvcore.Import

// BeginImport starts the writes of an import, which must end in this turn.
//
//go:wasmexport beginImport
func BeginImport(overwrite bool) { importing = store.BeginImport(overwrite) }

// ImportEntry writes one entry. A failure ends the import.
//
//go:wasmexport importEntry
func ImportEntry() int32 {
	options := putOptions()
	err := importing.Add(text(0), &options, body())
	if err != nil {
		importing = nil
		storage.forgetUndone(err)
	}
	return status(err)
}

// EndImport gives the counts of entries written, skipped and expired.
//
//go:wasmexport endImport
func EndImport() {
	shared.words.counts = [3]int32{int32(importing.Written), int32(importing.Skipped), int32(importing.Expired)}
	importing = nil
}

// ExportAll replies with every key under a prefix, and its value.
//
//go:wasmexport exportAll
func ExportAll() int32 { return results.end(store.Export(text(0), results.begin())) }

// Clear deletes every key under a prefix.
//
//go:wasmexport clear
func Clear() int32 { return status(store.Clear(text(0))) }

// Usage gives the counts of keys, value bytes and stored bytes.
//
//go:wasmexport usage
func Usage() int32 {
	u, err := store.Usage()
	shared.words.counts = [3]int32{int32(u.Keys), int32(u.ValueBytes), int32(u.StoredBytes)}
	return status(err)
}

// StoragePrefix gives what the storage keys under a prefix start with.
//
//go:wasmexport storagePrefix
func StoragePrefix() int32 {
	prefix, err := store.StoragePrefix(text(0))
	giveText(prefix)
	return status(err)
}

// KeyOf gives the key that is stored under a name.
//
//go:wasmexport keyOf
func KeyOf() int32 {
	key, ok := store.KeyOf(text(0))
	if !ok {
		return statusMissing
	}
	giveText(key)
	return statusDone
}
