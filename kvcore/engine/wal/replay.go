package wal

import (
	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/record"
)

// A Replay is what the log adds to a manifest.
type Replay struct {
	// From is where the chain starts.
	From Position
	// Cleared says that it starts with a clear, which the manifest does not cover.
	Cleared bool
	// Entries are the chain's puts and deletes, in order.
	Entries []*table.Entry

	found []Position
	items map[Position]*item // nil if damaged
	sizes map[Position]int
	chain []Position
}

// scan returns the positions that the storage has under a tag.
func (l *Log) scan(tag string) (found []Position, _ error) {
	names, err := l.storage.Scan([]byte(string(l.prefix) + tag))
	for _, name := range record.SplitNames(names) {
		var n [2]uint64
		if rest, ok := readNumbers([]byte(name), '-', n[:]); ok && len(rest) == 0 {
			found, l.Highest = append(found, Position{n[0], n[1]}), max(l.Highest, n[0])
		}
	}
	return found, err
}

// Survey brings Highest up to date, for a clear that has no use for a replay.
func (l *Log) Survey() error {
	_, err := l.scan(itemTag)
	return err
}

// Replay follows the chain from what a manifest covers up to its first gap. It changes nothing.
// If the log has a clear whose epoch is not done, the chain starts from there instead.
func (l *Log) Replay(covers Position, manifest uint64, done func(epoch uint64) bool) (*Replay, error) {
	r := &Replay{From: covers, items: map[Position]*item{}, sizes: map[Position]int{}}
	l.Highest = max(l.Highest, covers.Epoch)
	var err error
	if r.found, err = l.scan(itemTag); err != nil {
		return nil, err
	}
	next := map[Position]Position{}
	for _, at := range r.found {
		it, size, err := l.read(l.storageKey(itemTag, at))
		if err != nil {
			return nil, err
		}
		r.items[at], r.sizes[at] = it, size
		if it == nil {
			continue
		}
		if before := (Position{it.previous, at.Seq - 1}); it.form != formClear && at.After(next[before]) && at.After(before) {
			next[before] = at
		} else if it.form == formClear && !done(at.Epoch) && (!r.Cleared || at.After(r.From)) {
			r.From, r.Cleared = at, true
		}
	}
	for at, found := next[r.From]; found && r.items[at].manifest <= manifest; at, found = next[at] {
		r.chain, r.Entries = append(r.chain, at), append(r.Entries, &r.items[at].entry)
	}
	return r, nil
}

// Resume makes the log go on after a replay's Entries, which the caller may have cut short.
// It removes the items that can never be applied, and returns how many of those came later.
func (l *Log) Resume(r *Replay) (lost int) {
	l.Last, l.stored, l.Bytes = r.From, nil, 0
	remember := func(at Position) {
		s := stored{Position: at, bytes: r.sizes[at]}
		if it := r.items[at]; it != nil {
			s.blob = it.entry.Blob
		}
		l.remember(s)
		delete(r.items, at)
	}
	for _, at := range r.found {
		if !at.After(r.From) {
			remember(at)
		}
	}
	for _, at := range r.chain[:len(r.Entries)] {
		l.Last = at
		remember(at)
	}
	for _, at := range r.found {
		if _, dead := r.items[at]; dead {
			_ = l.storage.Remove(l.storageKey(itemTag, at)) // If it stays, the new epoch still outranks it.
			if at.After(l.Last) {
				lost++
			}
		}
	}
	return lost
}
