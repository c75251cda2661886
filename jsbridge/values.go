//go:build js && wasm

package jsbridge

import (
	"io"
	"unicode/utf8"

	"kvwasm/kvcore"
)

// The values of the engine's calls. The shim keeps each until its call has settled, so
// one that has to wait takes none of Go's memory, which never shrinks.

// A heldValue reads a call's value, or that of one of its entries.
type heldValue struct {
	device      *device
	call, index int32
	at          int
	rest        []byte // of a character that did not fit
}

// inBlock is the value, if any, of which shared.valueBlock has all.
var inBlock *heldValue

// givenValue is for the value in shared memory.
func (d *device) givenValue(call, index int32) kvcore.Value {
	item, v := givenValue(), &heldValue{device: d, call: call, index: index}
	inBlock = nil
	if item.Whole {
		inBlock = v
	}
	return kvcore.Value{Reader: v, Size: store.Codec().Size(item)}
}

func (v *heldValue) Read(p []byte) (n int, _ error) {
	if head := shared.valueBlock[:shared.value.headBytes]; v == inBlock && len(head) == len(p) {
		return copy(p, head), nil
	}
	if len(v.rest) == 0 {
		v.device.valueFor.call(v.call, v.index)
		item := shared.record.core()
		n, v.at = storage.Read(&item, v.at, p)
		if n > 0 {
			return n, nil
		}
		v.rest = make([]byte, utf8.UTFMax)
		n, v.at = storage.Read(&item, v.at, v.rest)
		if n == 0 {
			return 0, io.EOF
		}
		v.rest = v.rest[:n]
	}
	n = copy(p, v.rest)
	v.rest = v.rest[n:]
	return n, nil
}

// entries are those of an import. The shim lays each out in shared memory when it is asked for.
type entries struct {
	*device
	call int32
}

func (e entries) Check(done func(error)) { e.check.call(e.page.expect(done), e.call) }

func (e entries) Key(i int) *kvcore.Text {
	e.entry.call(e.call, int32(i), 0)
	return text(0)
}

func (e entries) Entry(i int) (*kvcore.Text, *kvcore.PutOptions, kvcore.Value) {
	e.entry.call(e.call, int32(i), 1)
	return text(0), givenPutOptions(true), e.givenValue(e.call, int32(i))
}
