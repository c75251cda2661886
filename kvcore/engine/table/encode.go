package table

import (
	"bytes"
	"encoding/binary"

	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/engine/wire"
)

// A file of keys is its entries and nothing else:
//
//	checksum u32 | header's length u16 | header | value, if it is tiny
//
// The checksum covers the length and the header. Its seed is the table's ID plus the
// entry's offset, so a reader that is looking for the next entry after damage cannot
// take part of a value for one. docs/engine-format.md has the header's fields.
const (
	prefixBytes    = 6
	maxHeaderBytes = 8 << 10

	// TinyBytes is the size up to which a value stays with its key.
	TinyBytes = 256
	// valueFileBytes is the size past which a value file takes no further value.
	valueFileBytes = 96 << 10
)

// Where a header says that the value is.
const (
	inTable = iota
	inValueFile
	inBlob
	isRange // there is none, and Until follows
)

// Weight is an entry's share of a table. A table is cut by the size of its file of
// keys, but its value files count too, as they are rewritten with it.
func (e *Entry) Weight() int {
	weight := 16 + len(e.Key) + len(e.Until) + len(e.Metadata)
	if len(e.Value) > TinyBytes {
		return weight + len(e.Value)/valueDiscount
	}
	return weight + len(e.Value)
}

// Weight is about that of all its entries.
func (r *Ref) Weight() int { return r.KeyBytes + r.ApartBytes/valueDiscount }

const valueDiscount = 16

// Encode returns the files of a table. Its entries are in order, and each has its Value or its Blob.
func Encode(id vfs.ID, entries []Entry) (ref Ref, keys []byte, values [][]byte) {
	ref = Ref{ID: id, First: bytes.Clone(entries[0].Key), End: bytes.Clone(entries[len(entries)-1].End())}
	weight := 0
	for i := range entries {
		weight += entries[i].Weight()
	}
	w := make(wire.Writer, 0, weight+weight/8)
	for i := range entries {
		e := &entries[i]
		var place Place
		if len(e.Value) > TinyBytes {
			if len(values) == 0 || len(values[len(values)-1]) >= valueFileBytes {
				values = append(values, nil)
			}
			file := &values[len(values)-1]
			place = Place{Table: id, File: int32(len(values) - 1), At: int32(len(*file))}
			*file = append(*file, e.Value...)
			ref.ApartBytes += len(e.Value)
		}
		appendEntry(&w, id, e, place)
		ref.count(e)
	}
	ref.KeyBytes, ref.ValueFiles = len(w), len(values)
	return ref, w, values
}

func (r *Ref) count(e *Entry) {
	r.expect(e.Expiration)
	r.Deletes = r.Deletes || e.Kind == Delete
	if e.Kind != Delete && e.Until == nil {
		r.Keys++
		r.ValueBytes += e.Size
	}
	if e.Blob != 0 {
		r.Blobs = append(r.Blobs, e.AsBlob())
	}
}

func appendEntry(w *wire.Writer, id vfs.ID, e *Entry, place Place) {
	start := len(*w)
	*w = append(*w, make([]byte, prefixBytes)...)
	w.Bytes(e.Key)
	w.Bytes(e.Metadata)
	w.Numbers(uint64(e.Kind), uint64(e.Expiration), uint64(e.Size))
	var tiny []byte
	switch {
	case e.Until != nil:
		w.Numbers(isRange)
		w.Bytes(e.Until)
	case e.Blob != 0:
		w.Numbers(inBlob, uint64(e.Blob))
	case place.Table != 0:
		w.Numbers(inValueFile, uint64(wire.Checksum(0, e.Value)), uint64(place.File), uint64(place.At))
	default:
		tiny = e.Value
		w.Numbers(inTable, uint64(wire.Checksum(0, tiny)))
	}
	entry := (*w)[start:]
	binary.LittleEndian.PutUint16(entry[4:], uint16(len(entry)-prefixBytes))
	binary.LittleEndian.PutUint32(entry, wire.Checksum(uint64(id)+uint64(start), entry[4:]))
	*w = append(*w, tiny...)
}
