package kvcore

// A walk is a pass over the live records whose storage keys start with prefix.
type walk struct {
	prefix  []byte
	ordered bool
	after   []byte // for an ordered walk, the rest of the storage key to start after; nil for none
	want    int    // how many records must count before it stops
	peek    int
}

const (
	maxBatchKeys  = MaxListKeys + 1
	maxBatchBytes = 256 << 10
)

// walk visits records a batch at a time. visit reports whether a record counts.
// All keys are collected first: removing one during a scan restarts it in Chromium.
func (s *Store) walk(w walk, visit func(*record) (bool, error)) error {
	rests, err := s.storage.Scan(w.prefix)
	if err != nil {
		return err
	}
	s.names.split(rests)
	if w.ordered {
		s.names.order(w.after)
	}
	for w.want > 0 && s.nextBatch(w.prefix, min(w.want, maxBatchKeys, maxBatchBytes/w.peek)) {
		err := s.meet(&s.batch, w.peek, func(r *record) error {
			if !r.item.exists() {
				return nil
			}
			counts, err := visit(r)
			if counts {
				w.want--
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// walkKeys is walk for the namespace's own records, with their keys. It passes
// over what no put could have stored.
func (s *Store) walkKeys(w walk, visit func(r *record, key []byte) error) error {
	return s.walk(w, func(r *record) (bool, error) {
		key, ok := s.keyOf(r)
		if !ok {
			return false, nil
		}
		return true, visit(r, key)
	})
}

// nextBatch moves up to size of s.names into s.batch, and reports whether there were any.
func (s *Store) nextBatch(prefix []byte, size int) bool {
	s.batch.reset()
	for s.batch.Len() < size && s.names.len() > 0 {
		s.batch.add(prefix, s.names.pop())
	}
	return s.batch.Len() > 0
}
