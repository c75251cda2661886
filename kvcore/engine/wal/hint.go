package wal

import "kvwasm/kvcore/engine/table"

// A hint is a put or a delete that a page had yet to make when it was unloaded. It is left
// for the owner, as in hinted handoff. It has the form of an item, and no place in the chain.
const hintTag = "hint "

// HintPrefix returns what the storage key of each starts with.
func (l *Log) HintPrefix() []byte { return []byte(string(l.prefix) + hintTag) }

// SetHint stores one, with the epoch of the last clear.
func (l *Log) SetHint(at Position, origin uint64, e *table.Entry) (bytes int, err error) {
	err = l.write(l.storageKey(hintTag, at), &item{previous: origin, entry: *e})
	return len(l.key) + len(l.text), err
}

// Hints returns the position of each, in order.
func (l *Log) Hints() ([]Position, error) {
	found, err := l.scan(hintTag)
	// They are some thousands at most, and a quicker sort would add to the download.
	for i, at := range found {
		for ; i > 0 && found[i-1].After(at); i-- {
			found[i] = found[i-1]
		}
		found[i] = at
	}
	return found, err
}

// Hint returns what SetHint was given, with no entry if it is missing or damaged.
func (l *Log) Hint(at Position) (_ *table.Entry, origin uint64, _ error) {
	it, _, err := l.read(l.storageKey(hintTag, at))
	if it == nil {
		return nil, 0, err
	}
	return &it.entry, it.previous, nil
}

// RemoveHint removes one.
func (l *Log) RemoveHint(at Position) error { return l.storage.Remove(l.storageKey(hintTag, at)) }
