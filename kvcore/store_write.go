package kvcore

import (
	"errors"

	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
	"kvwasm/kvcore/room"
)

// Put stores a whole value. A stream takes three steps instead: CheckPut, [Store.Extend] and [Store.Commit].
func (s *Store) Put(key *Text, options *PutOptions, value *record.Item) error {
	w, err := s.asRecord(s.accept(key, options))
	if err != nil {
		return err
	}
	// A string has no fewer bytes than units, so most that are too large are refused unread.
	if value.Units > MaxValueBytes {
		return CheckValueSize(float64(value.Units))
	}
	if _, err := s.replaceable(w); err != nil {
		return err
	}
	if err := s.encode(w, value); err != nil {
		return err
	}
	return s.store(w, value)
}

// Extend packs the next piece of a value onto the end of body.
func (s *Store) Extend(body *record.Body, piece *record.Item) error {
	s.codec.Extend(body, piece)
	return CheckValueSize(float64(body.ValueBytes))
}

// Commit stores a body that has been packed, under a key and options that were checked.
func (s *Store) Commit(key *Text, options *PutOptions, body record.Body) error {
	w, err := s.asRecord(s.parse(key, options))
	if err != nil {
		return err
	}
	if _, err := s.replaceable(w); err != nil {
		return err
	}
	w.body = body
	return s.store(w, nil)
}

// Delete removes a key. A missing one is no error.
func (s *Store) Delete(key *Text) (err error) {
	w, _ := s.asRecord(&s.checked, nil)
	if w.key, err = s.locate(key); err != nil {
		return err
	}
	old, err := s.replaceable(w)
	if err != nil {
		return err
	}
	return s.remove(w.key, old)
}

// A recordWrite is a write on its way into the storage.
type recordWrite struct {
	*write
	oldCost int // of the record that it replaces
	body    record.Body
	draft   record.Draft
}

func (s *Store) asRecord(w *write, err error) (*recordWrite, error) {
	s.write.write = w
	return &s.write, err
}

// replaceable returns the record that a write would replace, unless it is of a newer format.
func (s *Store) replaceable(w *recordWrite) (*record.Record, error) {
	old, err := s.loadOne(w.key, record.HeaderPeek)
	if err != nil {
		return nil, err
	}
	if old.Fault == kverr.NewerFormat {
		return nil, s.unreadable(old.Fault, old)
	}
	w.oldCost = s.ns.gauge.CostOf(old)
	return old, nil
}

// encode gives a write its body.
func (s *Store) encode(w *recordWrite, value *record.Item) error {
	used, err := s.ns.gauge.Used(value.Units)
	if err != nil || room.AsIs(used-w.oldCost, value.Units) && s.codec.AsIs(&w.body, value) {
		return err
	}
	s.codec.Pack(&w.body, value)
	return CheckValueSize(float64(w.body.ValueBytes))
}

// store sets a write's record. If there is no room, it removes the expired records of
// every namespace and tries once more, packed. The value is nil if it is no longer at hand.
func (s *Store) store(w *recordWrite, value *record.Item) error {
	s.listings.add(w.key.Joined())
	if err := s.set(w); !errors.Is(err, kverr.Quota) {
		return err
	}
	if err := s.sweep(); err != nil {
		return err
	}
	if value != nil && w.body.Form != record.Packed {
		s.codec.Pack(&w.body, value)
	}
	return s.set(w)
}

// set makes the one call that stores a record.
func (s *Store) set(w *recordWrite) error {
	expiration, err := w.Expiration()
	if err != nil {
		return err
	}
	gauge, storageKey := s.ns.gauge, w.key.Joined()
	cost := gauge.Cost(storageKey, s.codec.Seal(&w.draft, storageKey, &w.body, expiration, w.metadata), w.body.Wide())
	if err := s.storage.Set(w.key, &w.draft); err != nil {
		return err
	}
	gauge.Replace(w.oldCost, cost)
	s.lastSweep.expect(expiration)
	return nil
}

// remove removes one record.
func (s *Store) remove(key *record.Keys, r *record.Record) error {
	s.ns.gauge.Replace(s.ns.gauge.CostOf(r), 0)
	return s.storage.Remove(key)
}
