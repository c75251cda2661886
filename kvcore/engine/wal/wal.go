// Package wal is the write-ahead log: one storage item for each put, delete or clear.
//
// Items form a chain. Each owner of the namespace has an epoch of its own, goes on
// counting from the last item that it applied, and names that item's epoch. So an
// item that arrived too late to be applied is on a dead branch, and never applied.
package wal

import (
	"math"
	"strconv"

	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/record"
)

// A Position names an item. The zero Position comes before all, and a clear's has a Seq of 0.
type Position struct{ Epoch, Seq uint64 }

// After reports whether p is later than other.
func (p Position) After(other Position) bool {
	return p.Epoch > other.Epoch || p.Epoch == other.Epoch && p.Seq > other.Seq
}

// A Log is the owner's view of a namespace's items.
type Log struct {
	// Last is the position of the last item that was applied.
	Last Position
	// Epoch is that of new items. It must be above Highest before the first.
	Epoch uint64
	// Highest is the highest epoch that has been seen.
	Highest uint64
	// Bytes is the size of all items and their keys, which is no less than they take of the quota.
	Bytes int

	storage record.Storage
	codec   *record.Codec
	prefix  []byte
	stored  []stored // those of the chain in order, after any that a manifest covers

	key   []byte
	text  []byte
	keys  record.Keys
	draft record.Draft
}

// stored is what is remembered of an item that is in the storage.
type stored struct {
	Position
	bytes int
	blob  vfs.ID
}

// New returns the log of the namespace with this prefix. It is empty until [Log.Replay].
func New(storage record.Storage, codec *record.Codec, prefix []byte) *Log {
	return &Log{storage: storage, codec: codec, prefix: record.NoteKey(prefix, "")}
}

// A storage key is the prefix, a tag and a position. The chain's items need no tag.
const itemTag = ""

// storageKey lasts until the next call.
func (l *Log) storageKey(tag string, at Position) *record.Keys {
	l.key = append(append(l.key[:0], l.prefix...), tag...)
	l.key = append(strconv.AppendUint(l.key, at.Epoch, base), '-')
	l.key = strconv.AppendUint(l.key, at.Seq, base)
	return l.keys.Only(l.key)
}

// Append stores a put or a delete, with one Set. It is never replayed on a manifest before the one that is given.
func (l *Log) Append(e *table.Entry, manifest uint64) error {
	return l.set(Position{l.Epoch, l.Last.Seq + 1}, &item{previous: l.Last.Epoch, manifest: manifest, entry: *e})
}

func (l *Log) set(at Position, it *item) error {
	if err := l.write(l.storageKey(itemTag, at), it); err != nil {
		return err
	}
	l.Last = at
	l.remember(stored{at, len(l.key) + len(l.text), it.entry.Blob})
	return nil
}

func (l *Log) write(key *record.Keys, it *item) error {
	l.text = it.encode(l.text, key.Joined())
	l.draft = record.Draft{Head: l.text, View: record.ViewText}
	return l.storage.Set(key, &l.draft)
}

// read returns no item if that is damaged.
func (l *Log) read(key *record.Keys) (_ *item, bytes int, _ error) {
	loaded, err := l.storage.Load(key, record.ValuePeek)
	if err != nil {
		return nil, 0, err
	}
	text := l.codec.Bytes(&loaded[0])
	return decode(text, key.Joined()), len(l.key) + len(text), nil
}

func (l *Log) remember(s stored) { l.stored, l.Bytes = append(l.stored, s), l.Bytes+s.bytes }

// Clear starts a new chain in the present epoch, and removes all other items and hints. The new chain
// starts with an item that says so, if there is room for one.
func (l *Log) Clear() error {
	l.Last, l.stored, l.Bytes = Position{Epoch: l.Epoch}, nil, 0
	// It comes first if it can, as a kill among the removals would leave older values on top.
	refused := l.set(l.Last, &item{form: formClear})
	err := l.RemoveBefore(l.Epoch)
	if err == nil {
		err = l.removeBefore(hintTag, math.MaxUint64)
	}
	if refused != nil {
		_ = l.set(l.Last, &item{form: formClear}) // The files will say so too.
	}
	return err
}

// RemoveBefore removes all items of the epochs before that of a clear.
func (l *Log) RemoveBefore(epoch uint64) error { return l.removeBefore(itemTag, epoch) }

func (l *Log) removeBefore(tag string, epoch uint64) error {
	found, err := l.scan(tag)
	for i := 0; err == nil && i < len(found); i++ {
		if found[i].Epoch < epoch {
			err = l.storage.Remove(l.storageKey(tag, found[i]))
		}
	}
	return err
}

// Has reports whether any item up to a position is still there.
func (l *Log) Has(upTo Position) bool { return len(l.stored) > 0 && !l.stored[0].After(upTo) }

// Trim removes the oldest items up to a position, but no more than limit of them.
func (l *Log) Trim(upTo Position, limit int) error {
	for ; limit > 0 && l.Has(upTo); limit-- {
		if err := l.storage.Remove(l.storageKey(itemTag, l.stored[0].Position)); err != nil {
			return err
		}
		l.stored, l.Bytes = l.stored[1:], l.Bytes-l.stored[0].bytes
	}
	return nil
}

// Blobs adds the large values that items name to a set.
func (l *Log) Blobs(set map[vfs.ID]bool) {
	for _, s := range l.stored {
		if s.blob != 0 {
			set[s.blob] = true
		}
	}
}
