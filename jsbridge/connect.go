//go:build js && wasm

package jsbridge

import (
	"syscall/js"
	"unsafe"

	"kvwasm/kvcore"
	"kvwasm/kvcore/room"
)

var (
	storage *jsStorage
	store   *kvcore.Store

	emitChunk, forgetChanges, now imported

	// All by the numbers that the shim gives them.
	namespaces = map[int32]*opening{}
	gauges     = map[int32]*room.Gauge{}

	current *opening
)

// An opening is what Go keeps for one of the shim's targets.
type opening struct {
	namespace *kvcore.Namespace
	device    *device // only of a target that has an engine
}

// Connect makes the exports ready. The shim has given Go a global object of its own, with the imports.
func Connect() {
	storage = newStorage()
	results.emit, emitChunk = importOf("emit"), importOf("emitChunk")
	forgetChanges, now = importOf("forgetChanges"), importOf("now")
	store = kvcore.New(storage, unixMilli)
	layout(js.Global().Get("layout").Set)
	// Unlike an export, a js.Func lets the scheduler run until it is idle. The shim calls this now
	// and then, or a collection that had begun would never end, and would slow every call.
	js.Global().Set("idle", js.FuncOf(func(js.Value, []js.Value) any { return nil }))
}

func unixMilli() int64 { return int64(js.Value(now).Invoke().Float()) }

// Use selects the namespace of the calls that follow, if it has been opened.
//
//go:wasmexport use
func Use(id int32) int32 {
	if current = namespaces[id]; current == nil {
		return statusMissing
	}
	store.Use(current.namespace)
	return statusDone
}

// Open opens the namespace whose name is the value, and gives its prefix.
//
//go:wasmexport open
func Open(id, storageID, wideCost int32, hidden bool) int32 {
	name := appendItem(nil, shared.value.core())
	units := unsafe.Slice((*uint16)(unsafe.Pointer(unsafe.SliceData(name))), len(name)/2)
	if gauges[storageID] == nil {
		gauges[storageID] = room.NewGauge(storage, int(wideCost))
	}
	o := &opening{}
	gauges[storageID].Forget()
	store.ForgetSweep()
	var err error
	if o.namespace, err = kvcore.NewNamespace(units, gauges[storageID]); err != nil {
		return status(err)
	}
	if hidden {
		o.namespace = o.namespace.Hidden()
	}
	namespaces[id] = o
	give(o.namespace.Prefix())
	return Use(id)
}

// CheckNotInFiles refuses a namespace that CapacitorKV has taken over.
//
//go:wasmexport checkNotInFiles
func CheckNotInFiles() int32 { return status(store.CheckNotInFiles()) }

// Close forgets a namespace. The next call on it opens it again.
//
//go:wasmexport close
func Close(id int32) { delete(namespaces, id) }
