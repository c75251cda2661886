package kvcore

import "kvwasm/kvcore/record"

// rules checks a call's arguments against Workers KV's limits, before any store sees them.
// What it returns points into its buffers, and lasts until its next call.
type rules struct {
	unixMilli func() int64
	ns        *Namespace

	key, metadata []byte
	one, batch    record.Keys
	checked       write
}

func newRules(unixMilli func() int64) rules {
	return rules{unixMilli: unixMilli, key: make([]byte, 0, MaxKeyBytes), metadata: make([]byte, 0, MaxMetadataBytes)}
}

// now returns the time in whole seconds, the unit of every expiry.
func (r *rules) now() int64 { return r.unixMilli() / 1000 }

// A source is what the rules for bulk reads, lists and exports need of a store.
// A [Store] is one, and so is a view of a [Durable].
type source interface {
	// lookup visits each key in order. One that has expired is Missing.
	lookup(keys *record.Keys, visit visitor) error
	// page visits the live keys of a listing in order. If more follow, it returns the rest of the last one's storage key.
	page(of *listRequest, visit visitor) (last []byte, err error)

	// These are for the entry that is being visited.

	// open fails if its value cannot be read. If that is a string which can be given as it is, it sets Text.
	open(e *Entry, dropMark bool) error
	// read gives the value to use, from its start and in pieces.
	read(use func(piece []byte) error) error
	// passOver reports whether an export is to go on without it, after an error.
	passOver(err error) bool
}

// A visitor is given an entry, and the size of its value.
type visitor func(e *Entry, size int) error
