package table

import (
	"bytes"
	"encoding/binary"
	"math"

	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/engine/wire"
)

// A Table is a file of keys that has been checked.
type Table struct {
	// Sound is false if any of the file was damaged. Entries of the kind Damaged then stand for that.
	Sound bool

	id      vfs.ID
	data    []byte
	offsets []int32
}

// Decode checks a file of keys, which may be cut short or nil.
func Decode(ref *Ref, file []byte) *Table {
	t := &Table{Sound: true, id: ref.ID, data: file[:len(file):len(file)], offsets: make([]int32, 0, min(ref.Keys, len(file)))}
	var e, before Entry
	lost := false // something, since the last sound entry
	for at := 0; at < len(file); {
		end, valueSound := t.check(&e, file, at)
		if end == 0 {
			at, lost = at+1, true
			continue
		}
		if lost {
			t.markBetween(ref, &before, e.Key)
		}
		if valueSound {
			t.offsets = append(t.offsets, int32(at))
		} else {
			t.mark(&Entry{Kind: Damaged, Key: e.Key, Metadata: e.Metadata, Expiration: e.Expiration})
		}
		at, lost, before.Key, before.Until = end, false, e.Key, e.Until
	}
	if lost || len(file) < ref.KeyBytes {
		t.markBetween(ref, &before, ref.End)
	}
	return t
}

// check reads the entry at an offset. It returns where that ends, or 0 if its header is not sound.
func (t *Table) check(e *Entry, file []byte, at int) (end int, valueSound bool) {
	p := file[at:]
	if len(p) < prefixBytes {
		return 0, false
	}
	size := prefixBytes + int(binary.LittleEndian.Uint16(p[4:]))
	if size > min(len(p), maxHeaderBytes) || binary.LittleEndian.Uint32(p) != wire.Checksum(uint64(t.id)+uint64(at), p[4:size]) {
		return 0, false
	}
	tiny, ok := t.read(e, p)
	if !ok {
		return 0, false
	}
	return at + size + len(e.Value), !tiny || len(e.Value) == e.Size && wire.Checksum(0, e.Value) == e.Place.checksum
}

// markBetween marks the keys after an entry, which is empty at the start of the table.
func (t *Table) markBetween(ref *Ref, before *Entry, until []byte) {
	from := ref.First
	if before.Key != nil {
		from = before.End()
	}
	t.Sound = false
	if bytes.Compare(from, until) < 0 {
		t.mark(&Entry{Kind: Damaged, Key: from, Until: until})
	}
}

// mark adds an entry that the file does not have.
func (t *Table) mark(e *Entry) {
	t.Sound, t.offsets = false, append(t.offsets, int32(len(t.data)))
	appendEntry((*wire.Writer)(&t.data), t.id, e, Place{})
}

// read takes an entry apart, and reports whether its value follows the header.
func (t *Table) read(e *Entry, p []byte) (tiny, ok bool) {
	size := prefixBytes + int(binary.LittleEndian.Uint16(p[4:]))
	r := wire.Reader{Rest: p[prefixBytes:size]}
	e.Key, e.Metadata = r.Bytes(), r.Bytes()
	e.Kind, e.Expiration, e.Size = Kind(r.UpTo(int(Damaged))), int64(r.Number()), r.UpTo(math.MaxInt32)
	e.Until, e.Value, e.Blob, e.Place = nil, nil, 0, Place{}
	switch r.UpTo(isRange) {
	case isRange:
		e.Until = r.Bytes()
	case inBlob:
		e.Blob = vfs.ID(r.Number())
	case inValueFile:
		e.Place = Place{checksum: uint32(r.Number()), Table: t.id, File: int32(r.UpTo(math.MaxInt32)), At: int32(r.UpTo(math.MaxInt32))}
	default:
		tiny, e.Place.checksum, e.Value = true, uint32(r.Number()), p[size:min(len(p), size+e.Size)]
	}
	return tiny, !r.Bad
}

// Len returns the number of entries.
func (t *Table) Len() int { return len(t.offsets) }

// Read fills in an entry, which then points into the table.
func (t *Table) Read(e *Entry, i int) { t.read(e, t.data[t.offsets[i]:]) }

// Key returns the Key of an entry.
func (t *Table) Key(i int) []byte {
	r := wire.Reader{Rest: t.data[t.offsets[i]+prefixBytes:]}
	return r.Bytes()
}

// ValueIn returns the entry's value, given the file at its Place, or nil if it is damaged.
func (e *Entry) ValueIn(file []byte) []byte {
	at := int(e.Place.At)
	if at+e.Size > len(file) || wire.Checksum(0, file[at:at+e.Size]) != e.Place.checksum {
		return nil
	}
	return file[at : at+e.Size]
}
