//go:build js && wasm

package jsbridge

import (
	"kvwasm/kvcore"
	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
)

// The exports behind the five methods.

var (
	getOptions kvcore.GetOptions
	reader     *record.Reader // what Get begins and Next goes on with, in the same job
	resumed    record.Reader
	cursor     []byte
)

func givenGetOptions(valueType int32) *kvcore.GetOptions {
	getOptions.Type, getOptions.CacheTTL = kvcore.Type(valueType), shared.cacheTTL.core()
	return &getOptions
}

// Get finds the record of a key, and gives its metadata and where its value is. Unless
// that is text which stands as it is, or a long stream, it also gives the first block.
//
//go:wasmexport get
func Get(valueType int32) int32 {
	r, value, err := store.Get(text(0), givenGetOptions(valueType))
	switch {
	case err != nil:
		return describe(err)
	case r == nil:
		return statusMissing
	}
	reader, shared.metadata, shared.record, shared.textAt = value, sliceOf(r.Metadata), itemOf(r.Item), 0
	if kvcore.Type(valueType) <= kvcore.TypeJSON && r.Form == record.Text {
		shared.textAt = int32(value.TextAt())
		return statusDone
	}
	if value.Left == 0 || kvcore.Type(valueType) == kvcore.TypeStream && value.Left > record.BlockBytes {
		shared.bytes, shared.position = slice{}, value.Position
		return statusDone
	}
	return Next()
}

// Next gives the next block of the value being read.
//
//go:wasmexport next
func Next() int32 {
	block := reader.Next()
	if shared.bytes, shared.position = sliceOf(block), reader.Position; block == nil {
		return describe(kverr.Unreadable(kverr.Damaged, []byte(text(0).String())))
	}
	return statusDone
}

// NextFrom is Next for a read that an earlier job began.
//
//go:wasmexport nextFrom
func NextFrom() int32 {
	reader = &resumed
	store.Codec().Resume(reader, shared.record.core(), shared.position)
	return Next()
}

// GetMany gives the place of each value, and a JSON array of their metadata.
//
//go:wasmexport getMany
func GetMany(count, valueType int32) int32 {
	return results.end(store.GetMany(int(count), text, givenGetOptions(valueType), bulkResults{results.begin()}))
}

// Put stores the value.
//
//go:wasmexport put
func Put(checked bool) int32 {
	return status(store.Put(text(0), givenPutOptions(checked), givenValue()))
}

// CheckPut checks the key and options of a put whose value is still to come.
//
//go:wasmexport checkPut
func CheckPut() int32 { return status(store.CheckPut(text(0), givenPutOptions(false))) }

// CheckValueSize refuses a value with at least this many bytes.
//
//go:wasmexport checkValueSize
func CheckValueSize(bytes float64) int32 { return status(kvcore.CheckValueSize(bytes)) }

func givenBody() record.Body {
	return record.Body{Item: shared.record.core(), Sum: shared.body.sum, ValueBytes: int(shared.body.valueBytes)}
}

// Extend packs the value onto the end of the body.
//
//go:wasmexport extend
func Extend() int32 {
	body := givenBody()
	err := store.Extend(&body, givenValue())
	shared.record, shared.body.sum, shared.body.valueBytes = itemOf(&body.Item), body.Sum, uint32(body.ValueBytes)
	return status(err)
}

// Commit stores the body.
//
//go:wasmexport commit
func Commit() int32 { return status(store.Commit(text(0), givenPutOptions(true), givenBody())) }

// Remove deletes a key.
//
//go:wasmexport remove
func Remove() int32 { return status(store.Delete(text(0))) }

func givenListOptions() *kvcore.ListOptions {
	return &kvcore.ListOptions{Prefix: *text(0), Cursor: *text(1), Limit: shared.limit.core()}
}

// List gives a JSON array of keys, and the next cursor.
//
//go:wasmexport list
func List() int32 {
	var err error
	cursor, err = store.List(givenListOptions(), results.begin())
	shared.cursor = sliceOf(cursor)
	return results.end(err)
}

// NoteAdded tells the listings of a name that another tab has added.
//
//go:wasmexport noteAdded
func NoteAdded() { store.NoteAdded(*text(0)) }
