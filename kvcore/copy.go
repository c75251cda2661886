package kvcore

import (
	"errors"
	"io"
	"math"
)

// A Backup is one turn at the copy, which the caller has to itself.
type Backup struct {
	Files   []File
	Changes Changes   // what was stored and removed since the last turn
	Stamp   uint32    // random
	InUse   bool      // another handle has this origin open, so its marker cannot be an old one
	Out     io.Writer // receives a new segment, and cannot fail
}

// An Outcome is what came of a turn.
type Outcome struct {
	Publish string // the name to give to what went to Out, if anything did
	Damage  error  // the copy is damaged; the files are left, and no longer used
	NoRoom  error  // the copy does not fit the quota, and nothing was restored
}

// BackUp writes the changes as the next generation. It reads no file.
func (s *Store) BackUp(b *Backup) (Outcome, error) {
	c, _ := chainOf(b.Files)
	_, marked, err := s.marker()
	if err != nil {
		return Outcome{}, err
	}
	// The storage has the last word, as another tab may have written since. But
	// without its marker it has been wiped, and what it lacks was not deleted.
	agree := marked || b.Changes.whole() // whether the copy will hold nothing that the storage lacks
	for name, noted := range b.Changes.records {
		item, err := s.load(s.storageKeyOf(name), 0)
		if err != nil {
			return Outcome{}, err
		}
		if marked || item.exists() {
			b.Changes.set(name, copied{item: item.detached()})
		} else if noted.item.exists() {
			agree = false
		}
	}
	for _, prefix := range b.Changes.cleared {
		if err := s.snapshot(&b.Changes, prefix); err != nil {
			return Outcome{}, err
		}
	}
	next := generation{c.head().number + 1, b.Stamp}
	if agree {
		if err := s.setMarker(next); err != nil {
			return Outcome{}, err
		}
	}
	first := next.number
	if b.Changes.whole() {
		first = 1 // After a clear, every other file is obsolete, even a damaged one.
	}
	return Outcome{Publish: s.writeSegment(b.Out, first, next, &b.Changes)}, nil
}

// Merge writes the segments of [Plan.Merge] as one.
func (s *Store) Merge(b *Backup) (Outcome, error) {
	c, _ := chainOf(b.Files)
	run := c.toMerge()
	merged, damage, err := s.readChain(run)
	if err != nil || damage != nil {
		return Outcome{Damage: damage}, err
	}
	return Outcome{Publish: s.writeSegment(b.Out, run[0].first, run.head(), merged)}, nil
}

// Settle makes the storage and the copy agree. It needs the files of [Plan.Chain].
func (s *Store) Settle(b *Backup) (outcome Outcome, err error) {
	var c chain
	if !b.Changes.whole() { // After a clear, nothing in the copy matters.
		c, _ = chainOf(b.Files)
	}
	saved, damage, err := s.readChain(c)
	if err != nil {
		return outcome, err
	}
	if damage == nil && len(c) > 0 && !c[0].base {
		damage = fail(ErrDamaged, "the copy in "+quote([]byte(s.CopyFolder()))+" is damaged: the file before "+c[0].Name+" is missing")
	}
	switch err = s.restoreIfNeeded(b, c.head(), saved); {
	case errors.Is(err, ErrQuota):
		noRoom := &Error{ErrNoRoom, "the copy does not fit the storage's quota, so it was kept and not restored", err}
		err = nil
		if len(b.Changes.records)+len(b.Changes.cleared) > 0 {
			outcome, err = s.BackUp(b)
		}
		outcome.NoRoom = noRoom
	case err != nil:
	case b.Changes.whole():
		outcome, err = s.BackUp(b)
	default:
		outcome.Publish, err = s.catchUp(b, c, saved)
	}
	outcome.Damage = damage
	return outcome, err
}

// readChain folds segments into one set of changes. It drops all that is older
// than a damaged segment, which might have deleted it.
func (s *Store) readChain(c chain) (folded *Changes, damage, _ error) {
	folded = &Changes{}
	for _, seg := range c {
		switch changes, err := s.readSegment(seg); {
		case err == nil:
			folded.apply(changes)
		case errors.Is(err, ErrDamaged):
			folded, damage = &Changes{}, err
		default:
			return nil, nil, err
		}
	}
	return folded, damage, nil
}

func (s *Store) restoreIfNeeded(b *Backup, head generation, saved *Changes) error {
	marker, marked, err := s.marker()
	if err != nil || marked && (b.InUse || !marker.behind(head)) {
		return err
	}
	if marked {
		if err := s.giveWay(saved); err != nil {
			return err
		}
	}
	var wanted Changes
	wanted.apply(saved)
	wanted.apply(&b.Changes)
	return s.restore(&wanted)
}

// giveWay is for an origin that was left and has come back. It removes the
// records whose fate the copy knows, and then the marker, so that it is as if wiped.
func (s *Store) giveWay(saved *Changes) error {
	err := s.walkKeys(walk{prefix: s.scope, want: math.MaxInt, peek: headerPeek}, func(r *record, _ []byte) error {
		if !saved.settles(string(r.storageKey[len(s.scope):])) {
			return nil
		}
		return s.remove(r.storageKey)
	})
	if err != nil {
		return err
	}
	return s.remove(s.markerKey())
}

// restore stores the live records that the storage lacks: all of them, or none.
func (s *Store) restore(wanted *Changes) error {
	writes, now := batch{store: s}, s.now()
	for name, record := range wanted.records {
		if !s.alive(name, record, now) {
			continue
		}
		there, err := s.load(s.storageKeyOf(name), 0)
		if err != nil {
			return writes.undo(err)
		}
		if !there.exists() {
			if err := writes.set(s.storageKey, nil, record.item, Item{}); err != nil {
				return err
			}
		}
	}
	return nil
}

// catchUp sets the marker, and writes what the copy has missed, if anything.
func (s *Store) catchUp(b *Backup, c chain, saved *Changes) (publish string, _ error) {
	state := &Changes{cleared: []string{""}}
	if err := s.snapshot(state, ""); err != nil {
		return "", err
	}
	next := generation{c.head().number + 1, b.Stamp}
	first, changes := next.number, state
	if saved.whole() {
		switch delta := state.since(saved); {
		case len(delta.records) == 0:
			return "", s.setMarker(c.head())
		case len(delta.records) < len(state.records)/2:
			changes = delta
		default:
			first = c[0].first // A new base costs little more, and leaves no deleted data behind.
		}
	}
	if err := s.setMarker(next); err != nil {
		return "", err
	}
	return s.writeSegment(b.Out, first, next, changes), nil
}
