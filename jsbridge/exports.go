//go:build js && wasm

package jsbridge

import (
	"syscall/js"
	"unsafe"

	"kvwasm/kvcore"
)

var (
	storage *host
	store   *kvcore.Store
	results reply

	// What one export begins and the next goes on with, in the same turn.
	reader *kvcore.Reader
	source held
	cursor []byte
)

// Connect makes the exports ready. The shim passes the host functions in a global object of its own.
func Connect() {
	storage = newHost(js.Global().Get("host"))
	store = kvcore.New(storage, storage.unixMilli)
	results.host = storage
	// Unlike an export, a js.Func lets the scheduler run until it is idle. The shim calls this now
	// and then, or a collection that had begun would never end, and would slow every call.
	js.Global().Set("idle", js.FuncOf(func(js.Value, []js.Value) any { return nil }))
}

// namespace is a variable so that it is on the heap.
var namespace []uint16

//go:wasmexport use
func use(ref, length int32) int32 {
	namespace = sized(namespace, int(length))
	storage.Read(kvcore.Item{Ref: int(ref)}, 0, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(namespace))), 2*length))
	return status(store.Use(namespace))
}

func getOptions(valueType int32) kvcore.GetOptions {
	return kvcore.GetOptions{Type: kvcore.Type(valueType), CacheTTL: number(0)}
}

//go:wasmexport get
func get(valueType int32) int32 {
	value, metadata, err := store.Get(text(0), getOptions(valueType))
	if err != nil {
		return status(err)
	}
	if value == nil {
		return statusMissing
	}
	reader = value
	shared.words.item, shared.words.position = itemOf(value.Item), value.Position
	shared.words.metadata = sliceOf(metadata)
	return statusDone
}

//go:wasmexport nextFrom
func nextFrom() int32 {
	reader = store.Resume(text(0), shared.words.item.core(), shared.words.position)
	return next()
}

//go:wasmexport next
func next() int32 {
	block, err := reader.Next()
	shared.words.bytes, shared.words.position = sliceOf(block), reader.Position
	return status(err)
}

//go:wasmexport getMany
func getMany(count, valueType int32) int32 {
	return results.end(store.GetMany(int(count), text, getOptions(valueType), results.begin()))
}

//go:wasmexport put
func put(length int32) int32 {
	options := putOptions()
	return status(store.Put(text(0), &options, shared.value[:length]))
}

//go:wasmexport checkPut
func checkPut() int32 {
	options := putOptions()
	return status(store.CheckPut(text(0), &options))
}

//go:wasmexport checkValueSize
func checkValueSize(bytes float64) int32 { return status(kvcore.CheckValueSize(bytes)) }

//go:wasmexport extend
func extend(ref int32, base64 bool) int32 {
	source = held{host: storage, ref: int(ref)}
	encode := store.Extend
	if base64 {
		encode = store.ExtendBase64
	}
	extended, err := encode(body(), &source)
	giveBody(extended)
	return status(err)
}

//go:wasmexport commit
func commit() int32 {
	options := putOptions()
	return status(store.Commit(text(0), &options, body()))
}

//go:wasmexport remove
func remove() int32 { return status(store.Delete(text(0))) }

//go:wasmexport list
func list() int32 {
	var err error
	cursor, err = store.List(kvcore.ListOptions{Prefix: text(0), Cursor: text(1), Limit: number(0)}, results.begin())
	shared.words.metadata = sliceOf(cursor)
	return results.end(err)
}
