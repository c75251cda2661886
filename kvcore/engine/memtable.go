package engine

import (
	"bytes"
	"slices"

	"kvwasm/kvcore/engine/table"
)

// A memtable holds the entries that no table has yet, in order. The log's share keeps it
// to some thousands, and at that size moving pointers along is as quick as a tree.
type memtable struct {
	entries []*table.Entry
	readers int // the views that hold it, and for which it must not change
}

// search returns the least index below count for which keyAt is not below key.
func search(count int, key []byte, keyAt func(int) []byte) (i int, found bool) {
	for end := count; i < end; {
		middle := (i + end) / 2
		switch order := bytes.Compare(keyAt(middle), key); {
		case order == 0:
			return middle, true
		case order < 0:
			i = middle + 1
		default:
			end = middle
		}
	}
	return i, false
}

func (m *memtable) search(key []byte) (int, bool) {
	return search(len(m.entries), key, func(i int) []byte { return m.entries[i].Key })
}

// with returns the memtable with an entry in place of any other of its key. That is a copy if it has readers.
func (m *memtable) with(e *table.Entry) *memtable {
	if m.readers > 0 {
		m = &memtable{entries: slices.Clone(m.entries)}
	}
	i, found := m.search(e.Key)
	if !found {
		m.entries = append(m.entries, nil)
		copy(m.entries[i+1:], m.entries[i:])
	}
	m.entries[i] = e
	return m
}

// without returns what has been added since the memtable was as flushed is.
func (m *memtable) without(flushed *memtable) *memtable {
	rest, old := &memtable{}, flushed.entries
	for _, e := range m.entries {
		// No key ever leaves a memtable, so each of the old ones comes up in turn.
		sameKey := len(old) > 0 && (e == old[0] || bytes.Equal(e.Key, old[0].Key))
		if !sameKey || e != old[0] {
			rest.entries = append(rest.entries, e)
		}
		if sameKey {
			old = old[1:]
		}
	}
	return rest
}
