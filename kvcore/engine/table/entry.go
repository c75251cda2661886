// Package table is the form of a table: a small, immutable, sorted list of entries.
//
// One file has the keys, with their metadata, expiry and any tiny values. Other
// values are in value files beside it, so a listing does not read them. Large ones
// are blobs, which a table only names.
//
// Each entry has a checksum, and each value another. So a flipped bit costs one
// value or, if it hides a key, the range between that key's neighbours.
package table

import (
	"kvwasm/kvcore/engine/blob"
	"kvwasm/kvcore/engine/vfs"
)

// A Kind says what an entry does to the older entries of its key, all of which it hides.
type Kind uint8

// The kinds.
const (
	Put     Kind = iota
	Delete       // a tombstone
	Damaged      // what was here is lost
)

// An Entry is the state of one key or, if it has an Until, of all keys from Key to just before that.
type Entry struct {
	Kind       Kind
	Key, Until []byte
	Metadata   []byte
	Expiration int64 // seconds since the epoch, or 0 for never
	Size       int   // of the value

	// One of these says where a value is, unless it is empty.
	Value []byte
	Blob  vfs.ID
	Place Place
}

// A Place is where a value lies in a table's value files.
type Place struct {
	Table    vfs.ID
	File, At int32
	checksum uint32
}

// Path returns the path of the value's file.
func (p *Place) Path() string { return valuePath(p.Table, int(p.File)) }

// AsBlob returns the blob that the entry names.
func (e *Entry) AsBlob() blob.Blob { return blob.Blob{ID: e.Blob, Size: e.Size} }

// ExpiredAt reports whether the entry has expired by a second.
func (e *Entry) ExpiredAt(now int64) bool { return e.Expiration != 0 && e.Expiration <= now }

// LiveAt reports whether the entry is one key's, and that is listed at a second.
func (e *Entry) LiveAt(now int64) bool {
	return e.Kind != Delete && e.Until == nil && !e.ExpiredAt(now)
}

// End returns the first key after those of the entry.
func (e *Entry) End() []byte {
	if e.Until != nil {
		return e.Until
	}
	return After(nil, e.Key)
}

// After appends the least key that is greater than key.
func After(dst, key []byte) []byte { return append(append(dst, key...), 0) }
