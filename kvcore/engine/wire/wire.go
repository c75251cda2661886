// Package wire writes and reads the fields of the engine's files.
package wire

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

// Hash is XXH64, with a seed that ties the bytes to their place.
func Hash(seed uint64, p []byte) uint64 {
	var sum xxhash.Digest
	sum.ResetWithSeed(seed)
	_, _ = sum.Write(p)
	return sum.Sum64()
}

// Checksum is the low half of Hash.
func Checksum(seed uint64, p []byte) uint32 { return uint32(Hash(seed, p)) }

// A Writer gathers fields.
type Writer []byte

// Numbers adds each as unsigned LEB128.
func (w *Writer) Numbers(numbers ...uint64) {
	for _, n := range numbers {
		*w = binary.AppendUvarint(*w, n)
	}
}

// Bytes adds a length, and then the bytes.
func (w *Writer) Bytes(p []byte) {
	*w = append(binary.AppendUvarint(*w, uint64(len(p))), p...)
}

// Flag returns 1 for true, and 0 for false.
func Flag(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

// A Reader takes fields apart. After a bad one, all are zero.
type Reader struct {
	Rest []byte
	Bad  bool
}

// Number reads what [Writer.Numbers] wrote.
func (r *Reader) Number() uint64 {
	n, size := binary.Uvarint(r.Rest)
	if size <= 0 {
		*r = Reader{Bad: true}
		return 0
	}
	r.Rest = r.Rest[size:]
	return n
}

// UpTo reads a number that must not exceed limit.
func (r *Reader) UpTo(limit int) int {
	if n := r.Number(); n <= uint64(limit) {
		return int(n)
	}
	*r = Reader{Bad: true}
	return 0
}

// Count reads how many things follow, each of which takes a byte or more.
func (r *Reader) Count() int { return r.UpTo(max(0, len(r.Rest)-1)) }

// Bytes reads what [Writer.Bytes] wrote, without copying.
func (r *Reader) Bytes() []byte {
	size := r.Number()
	if size > uint64(len(r.Rest)) {
		*r = Reader{Bad: true}
		return nil
	}
	p := r.Rest[:size:size]
	r.Rest = r.Rest[size:]
	return p
}
