package kvcore

import (
	"bytes"
	"math"

	"kvwasm/kvcore/record"
	"kvwasm/kvcore/room"
)

// load visits the record under each of a batch of keys. An expired record is
// visited as a missing one, and removed.
func (s *Store) load(keys *record.Keys, peek int, visit func(*record.Record) error) error {
	items, err := s.storage.Load(keys, peek)
	if err != nil {
		return err
	}
	s.expired.Reset()
	var now int64 // asked for only if a record can expire
	for i, r := 0, &s.record; i < len(items); i++ {
		s.codec.Open(r, keys.At(i), &items[i])
		if r.Expiration != 0 && now == 0 {
			now = s.now()
		}
		if r.ExpiredAt(now) {
			s.expired.Add(r.StorageKey, nil)
			s.ns.gauge.Replace(s.ns.gauge.CostOf(r), 0)
			items[i] = record.Item{}
			s.codec.Open(r, r.StorageKey, &items[i])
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

// A sweep is a pass over the whole storage. It says when the next can find anything.
type sweep struct {
	of          *room.Gauge // of the storage
	serial      int
	from, until int64
}

// expect notes a record that is there to expire.
func (w *sweep) expect(expiration int64) {
	if expiration != 0 {
		w.until = min(w.until, expiration)
	}
}

// sweep removes the expired records of every namespace, unless the last sweep shows that there are none.
func (s *Store) sweep() error {
	now, last := s.now(), &s.lastSweep
	if last.of == s.ns.gauge && last.from <= now && now < last.until {
		return nil
	}
	// What another tab puts from now on lives at least this long.
	*last = sweep{serial: last.serial + 1, from: now, until: now + MinTTLSeconds}
	s.ns.gauge.Forget()
	if err := s.scan(&s.names, []byte(record.RootPrefix)); err != nil {
		return err
	}
	all := walk{prefix: []byte(record.RootPrefix), want: math.MaxInt, peek: record.HeaderPeek, skip: isMarker}
	err := s.walk(&s.names, all, func(r *record.Record) (bool, error) {
		last.expect(r.Expiration)
		return true, nil
	})
	if err == nil {
		last.of = s.ns.gauge
	}
	return err
}

// ForgetSweep makes the next refused write sweep again, as the storage may have changed unseen.
func (s *Store) ForgetSweep() { s.lastSweep.of = nil }

// isMarker spares the items that are no records, whose numbers could be read as an expiration.
func isMarker(rest []byte) bool {
	return bytes.HasPrefix(rest, []byte(record.MarkerPrefix[len(record.RootPrefix):]))
}
