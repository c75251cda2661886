package engine

import (
	"bytes"

	"kvwasm/kvcore/engine/table"
)

// lastKey is above every key, as no UTF-8 has this byte.
var lastKey = []byte{0xFF}

// AfterPrefix returns the end of the range of keys that start with a prefix.
func AfterPrefix(prefix []byte) []byte { return append(bytes.Clone(prefix), lastKey...) }

// A walk merges the memtables and runs of a view, and visits the newest entry of each key in order.
// Listing, counting, flushing and merging are all walks.
type walk struct {
	view *View
	to   []byte // it stops before this key
	keep bool   // the cache is to keep what it reads
	// whole, unless it is nil, is offered each table that nothing else overlaps. If it takes one, that is not read.
	whole func(*table.Ref) (bool, error)

	cursors []*cursor // in order of key, and then of age
	at      []byte    // all before this key has been visited
}

// run starts at a key, and goes on until visit returns false.
func (w *walk) run(from []byte, visit func(*Item) (bool, error)) error {
	w.start(from)
	for steps := 1; len(w.cursors) > 0 && bytes.Compare(w.cursors[0].Key, w.to) < 0; steps++ {
		if steps%64 == 0 {
			w.view.db.pause()
		}
		var err error
		switch c := w.cursors[0]; {
		case bytes.Compare(c.Key, w.at) < 0:
			err = c.seek(w.at, w.keep)
		case c.before() != nil:
			err = w.enter(c)
		default:
			var more bool
			more, err = w.visit(c, visit)
			if !more {
				return err
			}
		}
		if err != nil {
			return err
		}
		w.sink()
	}
	return nil
}

func (w *walk) start(from []byte) {
	w.at = bytes.Clone(from)
	add := func(c *cursor) {
		c.view, c.passing = w.view, !w.keep
		c.step()
		w.cursors = append([]*cursor{c}, w.cursors...)
		w.sink()
	}
	for age, m := range w.view.mems {
		i, _ := m.search(from)
		add(&cursor{age: age, entries: m.entries[i:]})
	}
	for age, run := range w.view.runs {
		add(&cursor{age: len(w.view.mems) + age, refs: run})
	}
}

// sink moves the first cursor to its place, or drops it if it is done.
func (w *walk) sink() {
	c, rest := w.cursors[0], w.cursors[1:]
	if c.done {
		w.cursors = rest
		return
	}
	place := 0
	for end := len(rest); place < end; {
		middle := (place + end) / 2
		if order := bytes.Compare(rest[middle].Key, c.Key); order < 0 || order == 0 && rest[middle].age < c.age {
			place = middle + 1
		} else {
			end = middle
		}
	}
	copy(w.cursors, rest[:place])
	w.cursors[place] = c
}

// enter takes the first cursor into its next table, or past it.
func (w *walk) enter(c *cursor) error {
	ref := c.before()
	alone := bytes.Compare(ref.End, w.to) <= 0 && (len(w.cursors) == 1 || bytes.Compare(ref.End, w.cursors[1].Key) <= 0)
	if w.whole != nil && alone && !ref.Index {
		if taken, err := w.whole(ref); taken || err != nil {
			c.refs = c.refs[1:]
			c.step()
			return err
		}
	}
	return c.enter(w.at, w.keep)
}

// visit gives out the first cursor's entry, and moves past it.
func (w *walk) visit(c *cursor, visit func(*Item) (bool, error)) (bool, error) {
	if c.Until == nil {
		w.at = table.After(w.at[:0], c.Key)
		more, err := visit(&c.Item)
		c.step()
		return more, err
	}
	// A range hides what is older, and gives way to what is newer.
	piece := c.Item
	for _, other := range w.cursors[1:] {
		if other.age < c.age && bytes.Compare(other.Key, piece.Until) < 0 {
			piece.Until = other.Key
		}
	}
	w.at = append(w.at[:0], piece.Until...)
	return visit(&piece)
}
