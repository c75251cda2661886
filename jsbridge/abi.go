//go:build js && wasm

// Package jsbridge connects kvcore to the shim in web/. It holds no KV rules.
//
// Only numbers cross the boundary, because a string or an object in a js.Value
// costs more than a whole call, and mangles some strings. JavaScript calls the
// exports in exports.go, with the other arguments laid out in shared memory. Go
// calls the host functions in host.go with addresses and lengths. Long strings
// stay in JavaScript, which gives Go a number to refer to each by.
//
// This file is the calling convention. web/abi.ts is its mirror.
package jsbridge

import (
	"errors"
	"unsafe"

	"kvwasm/kvcore"
)

// shared is the memory that both sides read and write.
var shared struct {
	// Optional numbers: [cacheTtl], [limit] or [expiration, expirationTtl].
	numbers [2]struct{ value, given float64 }
	// Short strings: [key, metadata], [prefix, cursor] or the keys of a bulk read.
	texts [kvcore.MaxBulkKeys]struct {
		length uint32
		units  [kvcore.MaxTextUnits]uint16
	}
	// A value that fits one block.
	value [kvcore.BlockBytes]byte
	words words
}

// words are the results of a call, and state that JavaScript hands back in a later one.
type words struct {
	bytes    slice // a block, a text, or an error's message
	metadata slice
	cause    int32 // the reference of the Storage error behind a failure
	item     item  // the record being read, or the body being built
	position kvcore.Position
	body     struct{ valueBytes, lastSum uint32 }
	counts   [3]int32
	args     [6]int32 // of a host function
}

type slice struct{ address, length int32 }

type item struct{ ref, size int32 }

func (i item) core() kvcore.Item { return kvcore.Item{Ref: int(i.ref), Size: int(i.size)} }

func itemOf(i kvcore.Item) item { return item{int32(i.Ref), int32(i.Size)} }

// Layout tells JavaScript where the shared memory is, and the sizes of its parts.
//
//go:wasmexport layout
func Layout(field int32) uint32 {
	return uint32([...]uintptr{
		uintptr(unsafe.Pointer(&shared.numbers)),
		uintptr(unsafe.Pointer(&shared.texts)),
		uintptr(unsafe.Pointer(&shared.value)),
		uintptr(unsafe.Pointer(&shared.words)),
		kvcore.MaxBulkKeys,
		kvcore.MaxTextUnits,
		kvcore.BlockBytes,
	}[field])
}

// What an export returns.
const (
	statusDone = iota
	statusMissing
	statusError     // words.bytes is the message, and words.cause may be set
	statusTypeError // likewise
	statusHostError // words.cause is to be thrown as it is
)

func status(err error) int32 {
	if err == nil {
		return statusDone
	}
	cause, _ := errors.AsType[*hostError](err)
	shared.words.cause = 0
	if cause != nil {
		shared.words.cause = int32(cause.ref)
	}
	if _, ours := errors.AsType[*kvcore.Error](err); !ours {
		return statusHostError
	}
	giveText([]byte(err.Error()))
	if errors.Is(err, kvcore.ErrArgument) {
		return statusTypeError
	}
	return statusError
}

// given keeps the latest text from the collector while JavaScript reads it.
var given []byte

func giveText(p []byte) {
	given = p
	shared.words.bytes = sliceOf(given)
}

func sliceOf(p []byte) slice { return slice{int32(address(p)), int32(len(p))} }

// address is for memory on the heap, which does not move as a stack may.
func address[T any](p []T) int { return int(uintptr(unsafe.Pointer(unsafe.SliceData(p)))) }

func text(slot int) kvcore.Text {
	t := &shared.texts[slot]
	return kvcore.Text{Units: t.units[:min(t.length, kvcore.MaxTextUnits)], Len: int(t.length)}
}

func number(slot int) kvcore.Number {
	return kvcore.Number{Value: shared.numbers[slot].value, Given: shared.numbers[slot].given != 0}
}

func putOptions() kvcore.PutOptions {
	return kvcore.PutOptions{Expiration: number(0), TTL: number(1), Metadata: text(1)}
}

func body() kvcore.Body {
	w := &shared.words
	return kvcore.Body{Item: w.item.core(), ValueBytes: int(w.body.valueBytes), LastSum: w.body.lastSum}
}

func giveBody(body kvcore.Body) {
	w := &shared.words
	w.item, w.body.valueBytes, w.body.lastSum = itemOf(body.Item), uint32(body.ValueBytes), body.LastSum
}
