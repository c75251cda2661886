//go:build js && wasm

package jsbridge

import (
	"encoding/base64"
	"math/rand/v2"
	"syscall/js"

	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/record"
)

// page is the engine's Page and Files, over web/wasm/engine-imports.ts. Each
// request that takes time has a number, with which the shim later calls Answer.
type page struct {
	rawBytes int
	waiting  map[int32]func(error)
	last     int32

	file, lock, unlock, post, after, cancel, yield imported
	uptime, report, changed, watched               imported

	path, base64 []byte // buffers on the heap, which does not move
}

func newPage(rawBytes int) *page {
	return &page{
		rawBytes: rawBytes, waiting: map[int32]func(error){},
		file: importOf("file"), lock: importOf("lock"), unlock: importOf("unlock"), post: importOf("post"),
		after: importOf("after"), cancel: importOf("cancel"), yield: importOf("yield"), uptime: importOf("uptime"),
		report: importOf("report"), changed: importOf("changed"), watched: importOf("watched"),
	}
}

func (p *page) expect(done func(error)) int32 {
	p.last++
	p.waiting[p.last] = done
	return p.last
}

// Answer ends a request. Its result, or if failure is negative the error's message, is the value.
//
//go:wasmexport answer
func Answer(request, failed int32) {
	p := current.device.page
	done := p.waiting[request]
	delete(p.waiting, request)
	inBlock = nil
	switch {
	case done == nil: // It has been cancelled.
	case failed < 0:
		err := failure(failed)
		err.message = string(appendItem(nil, *givenValue()))
		done(err)
	default:
		done(nil)
	}
}

// Hear passes on the value, which another page has posted.
//
//go:wasmexport hear
func Hear() { current.device.Hear(appendItem(nil, *givenValue())) }

// SetHidden says whether the page is hidden.
//
//go:wasmexport setHidden
func SetHidden(hidden bool) { current.device.SetHidden(hidden) }

// SetUnloading says whether the page is being unloaded.
//
//go:wasmexport setUnloading
func SetUnloading(unloading bool) { current.device.SetUnloading(unloading) }

// HintArrived says that another page has stored a hint.
//
//go:wasmexport hintArrived
func HintArrived() { current.device.HintArrived() }

// Start gives a file's content in base64, as the Filesystem plugin takes it. iOS 15 has no quick way of its own.
func (p *page) Start(call *vfs.Call, done func()) {
	data, raw := call.Data, len(call.Data) >= p.rawBytes
	p.path = append(p.path[:0], call.Path...)
	if !raw {
		p.base64 = base64.StdEncoding.AppendEncode(p.base64[:0], data)
		data = p.base64
	}
	request := p.expect(func(err error) {
		if call.Data, call.Err = nil, err; err == nil {
			p.takeAnswer(call)
		}
		done()
	})
	p.file.call(request, int32(call.Op), address(p.path), int32(len(p.path)), address(data), int32(len(data)), flag(raw))
}

// takeAnswer reads names that each end in NUL, or a file as bytes or in base64.
func (p *page) takeAnswer(call *vfs.Call) {
	switch answer := *givenValue(); {
	case call.Op == vfs.List:
		call.Names = record.SplitNames(appendItem(nil, answer))
	case call.Op != vfs.Read && call.Op != vfs.Fetch:
	case answer.View == record.ViewBytes:
		call.Data = appendItem([]byte{}, answer)
	default:
		p.base64 = appendItem(p.base64[:0], answer)
		call.Data, call.Err = base64.StdEncoding.AppendDecode([]byte{}, p.base64)
	}
}

func (p *page) Lock(done func(error)) { p.lock.call(p.expect(done)) }

func (p *page) Unlock() { delete(p.waiting, p.unlock.call()) }

func (p *page) Post(message []byte) {
	give(message)
	p.post.call()
}

func (p *page) After(ms int64, ring func()) (cancel func()) {
	request := p.expect(func(error) { ring() })
	p.after.call(request, int32(ms))
	return func() {
		delete(p.waiting, request)
		p.cancel.call(request)
	}
}

func (p *page) Yield(done func()) { p.yield.call(p.expect(func(error) { done() })) }

func (*page) UnixMilli() int64 { return unixMilli() }

func (p *page) Uptime() int64 { return int64(js.Value(p.uptime).Invoke().Float()) }

func (*page) Random() uint64 { return rand.Uint64() }

func (p *page) Report(err error) {
	describe(err)
	p.report.call()
}

func (p *page) Changed(key []byte, deleted bool) {
	p.changed.call(address(key), int32(len(key)), flag(deleted))
}

func (p *page) Watched() bool { return p.watched.call() != 0 }
