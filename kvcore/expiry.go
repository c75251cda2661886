package kvcore

import (
	"errors"
	"math"
)

// meet loads a batch of keys and visits each one's record. An expired record is
// visited as a missing one, and removed. Every read goes through here.
func (s *Store) meet(keys *Keys, peek int, visit func(*record) error) error {
	items, err := s.storage.Load(keys, peek)
	if err != nil {
		return err
	}
	s.expired.reset()
	var now int64 // asked for only if a record can expire
	for i := range items {
		r := s.open(keys.At(i), items[i])
		if r.expiration != 0 && now == 0 {
			now = s.now()
		}
		if r.expiredAt(now) {
			s.expired.add(r.storageKey, nil)
			r = s.open(r.storageKey, Item{})
		}
		if err := visit(r); err != nil {
			return err
		}
	}
	if s.expired.Len() == 0 {
		return nil
	}
	return s.storage.Remove(&s.expired)
}

func (h *header) expiredAt(now int64) bool { return h.expiration != 0 && h.expiration <= now }

// set stores an item. If the quota refuses, it removes the expired records of
// every namespace and tries once more.
func (s *Store) set(storageKey, head []byte, rest Item) error {
	err := s.storage.Set(storageKey, head, rest)
	if err == nil || !errors.Is(err, ErrQuota) {
		return err
	}
	sweep := walk{prefix: []byte(rootPrefix), want: math.MaxInt, peek: headerPeek}
	if err := s.walk(sweep, func(*record) (bool, error) { return true, nil }); err != nil {
		return err
	}
	return s.storage.Set(storageKey, head, rest)
}
