//go:build js && wasm

package jsbridge

import (
	"errors"

	"kvwasm/kvcore"
	"kvwasm/kvcore/kverr"
)

// The exports behind import, export, clear, usage and watch.

// CheckImportSize refuses an import with at least this many pairs or bytes.
//
//go:wasmexport checkImportSize
func CheckImportSize(pairs, bytes float64) int32 {
	return status(kvcore.CheckImportSize(int(pairs), bytes))
}

// DecodeFile emits the text of the value, which is a file.
//
//go:wasmexport decodeFile
func DecodeFile() int32 {
	return results.end(kvcore.DecodeFile(results.begin(), &itemReader{from: *givenValue()}))
}

// bytesOut hands bytes to the shim as they come.
type bytesOut struct{}

func (bytesOut) Write(p []byte) (int, error) {
	emitChunk.call(address(p), int32(len(p)))
	return len(p), nil
}

// DecodeBase64 emits the bytes of the value in chunks.
//
//go:wasmexport decodeBase64
func DecodeBase64() int32 {
	return status(store.DecodeBase64(bytesOut{}, &itemReader{from: *givenValue()}))
}

// CheckEntry checks an entry, and counts the bytes of its value.
//
//go:wasmexport checkEntry
func CheckEntry() int32 {
	size, err := store.CheckEntry(text(0), givenPutOptions(true), givenValue())
	shared.counts[0] = float64(size)
	return status(err)
}

var importing *kvcore.Import

// BeginImport starts the writes of an import, which must end in this job.
//
//go:wasmexport beginImport
func BeginImport(overwrite bool) { importing = store.BeginImport(overwrite) }

// ImportEntry writes one entry, whose value is the value. A failure ends the import.
//
//go:wasmexport importEntry
func ImportEntry() int32 {
	err := importing.Add(text(0), givenPutOptions(true), givenValue())
	if err != nil {
		if importing = nil; !errors.Is(err, kverr.NotUndone) {
			forgetChanges.call() // Nobody needs to hear of what has been taken back.
		}
	}
	return status(err)
}

// EndImport counts the entries written, skipped and expired.
//
//go:wasmexport endImport
func EndImport() {
	giveCounts(importing.Counts[:]...)
	importing = nil
}

// ExportAll replies with every key under a prefix, and its value.
//
//go:wasmexport exportAll
func ExportAll() int32 { return results.end(store.Export(*text(0), results.begin())) }

// ExportKey replies with one key and its value, or with nothing.
//
//go:wasmexport exportKey
func ExportKey() int32 { return results.end(store.ExportKey(text(0), results.begin())) }

// Clear deletes every key under a prefix.
//
//go:wasmexport clear
func Clear() int32 { return status(store.Clear(*text(0))) }

// Usage counts keys, value bytes, stored bytes and file bytes.
//
//go:wasmexport usage
func Usage() int32 { return giveUsage(store.Usage()) }

func giveUsage(u kvcore.Usage, err error) int32 {
	giveCounts(u.Keys, u.ValueBytes, u.StoredBytes, u.FileBytes)
	return status(err)
}

// StoragePrefix gives what the storage keys under a prefix start with.
//
//go:wasmexport storagePrefix
func StoragePrefix() int32 {
	prefix, err := store.StoragePrefix(*text(0))
	give(prefix)
	return status(err)
}

// KeyOfName gives the key that is stored under a name.
//
//go:wasmexport keyOfName
func KeyOfName() int32 {
	if give(store.KeyOfName(*text(0))); given == nil {
		return statusMissing
	}
	return statusDone
}
