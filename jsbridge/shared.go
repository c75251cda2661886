//go:build js && wasm

// Package jsbridge connects kvcore to the shim in web/wasm. It holds no KV rules.
//
// Only numbers cross the boundary, because a string or an object in a js.Value
// costs more than a whole call, and mangles some strings. JavaScript calls the
// exports, with the other arguments laid out in shared memory. Go calls the
// imports through syscall/js, with addresses and lengths. Long strings stay in
// JavaScript, which gives Go a number to refer to each by until the call ends.
//
// This file is the shared memory. The shim learns its layout from [layout], by name.
package jsbridge

import (
	"unsafe"

	"kvwasm/kvcore"
	"kvwasm/kvcore/record"
)

var shared struct {
	// Arguments. Short strings are [key, metadata], [prefix, cursor] or the keys of a bulk read.
	texts [kvcore.MaxBulkKeys]struct {
		length uint32
		units  [kvcore.MaxTextUnits]uint16
	}
	expiration, ttl, cacheTTL, limit number
	value                            item
	valueBlock                       [record.BlockBytes]byte // the Head of value

	// Results, some of which come back as the arguments of a later call.
	bytes, metadata, cursor slice
	record                  item
	position                record.Position
	textAt                  int32
	body                    struct{ sum, valueBytes uint32 }
	counts                  [4]float64
	places                  [kvcore.MaxBulkKeys]place

	// A failure.
	code, message, damagedKey slice
	cause                     int32 // the reference of the error behind it

	// The arguments and the result of an import.
	args   [8]int32
	result int32
}

type number struct{ value, given float64 }

func (n *number) core() kvcore.Number { return kvcore.Number{Value: n.value, Given: n.given != 0} }

type slice struct{ address, length int32 }

func sliceOf(p []byte) slice { return slice{address(p), int32(len(p))} }

// address is for memory on the heap, which does not move as a stack may.
func address[T any](p []T) int32 { return int32(uintptr(unsafe.Pointer(unsafe.SliceData(p)))) }

// An item's headBytes is how much of it has been copied in, and whole says if that is all.
type item struct{ ref, units, view, headBytes, whole int32 }

func (i *item) into(core *record.Item, head []byte) {
	core.Ref, core.Units, core.View = int(i.ref), int(i.units), record.View(i.view)
	core.Head, core.Whole = head[:i.headBytes], i.whole != 0
}

func (i *item) core() (core record.Item) {
	i.into(&core, nil)
	return core
}

func itemOf(core *record.Item) item {
	return item{ref: int32(core.Ref), units: int32(core.Units), view: int32(core.View)}
}

// A place is where a value of a bulk read is: in a held string, emitted, or with a negative ref nowhere.
type place struct{ ref, textAt int32 }

func at[T any](field *T) any { return uintptr(unsafe.Pointer(field)) }

// word returns a field's index among the memory's 32-bit words.
func word[T any](field *T) any { return uintptr(unsafe.Pointer(field)) / 4 }

// layout tells the shim where everything is, and the constants that both sides go by.
func layout(set func(name string, value any)) {
	s := &shared
	set("texts", at(&s.texts))
	set("textStride", unsafe.Sizeof(s.texts[0]))
	set("textSlots", len(s.texts))
	set("textUnits", kvcore.MaxTextUnits)
	set("expiration", word(&s.expiration))
	set("ttl", word(&s.ttl))
	set("cacheTtl", word(&s.cacheTTL))
	set("limit", word(&s.limit))
	set("value", word(&s.value))
	set("valueBlock", at(&s.valueBlock))
	set("blockBytes", record.BlockBytes)
	set("bytes", word(&s.bytes))
	set("metadata", word(&s.metadata))
	set("cursor", word(&s.cursor))
	set("record", word(&s.record))
	set("itemWords", unsafe.Sizeof(item{})/4)
	set("position", word(&s.position))
	set("positionWords", unsafe.Sizeof(s.position)/4)
	set("left", word(&s.position.Left))
	set("textAt", word(&s.textAt))
	set("bodySum", word(&s.body.sum))
	set("bodyBytes", word(&s.body.valueBytes))
	set("counts", word(&s.counts))
	set("places", word(&s.places))
	set("placeWords", unsafe.Sizeof(place{})/4)
	set("code", word(&s.code))
	set("message", word(&s.message))
	set("damagedKey", word(&s.damagedKey))
	set("cause", word(&s.cause))
	set("args", word(&s.args))
	set("result", word(&s.result))
	set("firstTextUnit", int(record.FirstTextUnit))
	set("lastTextUnit", int(record.LastTextUnit))
}

// given keeps the latest bytes from the collector while JavaScript reads them.
var given []byte

func give(p []byte) { given, shared.bytes = p, sliceOf(p) }

func giveCounts(counts ...int) {
	for i, count := range counts {
		shared.counts[i] = float64(count)
	}
}

// These are variables so that passing them on allocates nothing.
var (
	texts      [kvcore.MaxBulkKeys]kvcore.Text
	value      record.Item
	putOptions kvcore.PutOptions
)

func text(slot int) *kvcore.Text {
	from, to := &shared.texts[slot], &texts[slot]
	to.Units, to.Len = from.units[:min(from.length, kvcore.MaxTextUnits)], int(from.length)
	return to
}

func givenValue() *record.Item {
	shared.value.into(&value, shared.valueBlock[:])
	return &value
}

func givenPutOptions(checked bool) *kvcore.PutOptions {
	o := &putOptions
	o.Expiration, o.TTL, o.Metadata, o.Checked = shared.expiration.core(), shared.ttl.core(), *text(1), checked
	return o
}
