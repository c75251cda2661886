package kvcore

import (
	"bytes"
	"math"

	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
)

// Get returns a key's record and a reader of its value, or nil for both if the key is missing.
func (s *Store) Get(key *Text, options *GetOptions) (*record.Record, *record.Reader, error) {
	located, err := s.checkGet(key, options)
	if err != nil {
		return nil, nil, err
	}
	r, err := s.loadOne(located, record.ValuePeek)
	if err != nil || !r.Item.Exists() {
		return nil, nil, err
	}
	if r.Expiration != 0 && r.ExpiredAt(s.now()) {
		return nil, nil, s.remove(located, r)
	}
	if fault := s.codec.Read(&s.reader, r); fault != "" {
		return nil, nil, s.unreadable(fault, r)
	}
	return r, &s.reader, nil
}

// GetMany adds an entry for each of count keys, in order.
func (s *Store) GetMany(count int, keyAt func(int) *Text, options *GetOptions, results Results) error {
	if err := s.checkGetMany(count, keyAt, options); err != nil {
		return err
	}
	return getMany(s, &s.batch, &s.converter, results)
}

// List adds a page of keys, and returns the cursor of the next page if there
// is one. A record that cannot be read is listed by name alone.
func (s *Store) List(options *ListOptions, results Results) (cursor []byte, err error) {
	request, err := s.checkList(options)
	if err != nil {
		return nil, err
	}
	return list(s, &request, results)
}

// Export adds every key under prefix. A record that cannot be read fails it.
func (s *Store) Export(prefix Text, results Results) error {
	request, err := s.checkExport(prefix)
	if err != nil {
		return err
	}
	return exportAll(s, &request, &s.converter, results)
}

// ExportKey is Export for one key. It adds nothing if that is missing.
func (s *Store) ExportKey(key *Text, results Results) error {
	located, err := s.locate(key)
	if err != nil {
		return err
	}
	return exportKey(s, located, &s.converter, results)
}

// The rest makes a Store a source.

// bulkPeek keeps a whole batch of small values to one crossing, and its buffer modest.
const bulkPeek = 2048

func (s *Store) lookup(keys *record.Keys, visit visitor) error {
	peek := bulkPeek
	if keys.Len() == 1 {
		peek = record.ValuePeek
	}
	return s.load(keys, peek, func(r *record.Record) error {
		s.entry = Entry{Key: s.keyOf(r.StorageKey), Metadata: r.Metadata, Expiration: r.Expiration, Missing: !r.Item.Exists()}
		return visit(&s.entry, r.ValueBytes)
	})
}

func (s *Store) page(of *listRequest, visit visitor) (last []byte, _ error) {
	l, err := s.listingFor(of)
	if err != nil {
		return nil, err
	}
	// One key beyond the page shows whether the list is complete.
	var beyond []byte
	w, left := walk{prefix: l.prefix, want: min(of.limit, math.MaxInt-1) + 1, peek: record.HeaderPeek}, of.limit
	if of.values {
		w.peek = bulkPeek
	}
	err = s.walkKeys(&l.names, w, func(r *record.Record, key []byte) error {
		if left--; left < 0 {
			beyond = r.StorageKey
			return nil
		} else if left == 0 {
			l.after = append(l.after[:0], r.StorageKey[len(l.prefix):]...)
		}
		s.entry = Entry{Key: key, Metadata: r.Metadata, Expiration: r.Expiration}
		return visit(&s.entry, r.ValueBytes)
	})
	if err != nil || beyond == nil {
		s.listings.spare = l
		return nil, err
	}
	s.listings.keep(l, beyond)
	return append([]byte{}, l.after...), nil // It is empty if the last key is the prefix itself.
}

// listingFor goes on with the listing that gave a cursor, or else scans the storage.
func (s *Store) listingFor(of *listRequest) (*listing, error) {
	if of.after != nil {
		if l := s.listings.take(s.ns, of.prefix, of.after); l != nil {
			return l, nil
		}
	}
	l := s.listings.start(s.ns, of.prefix)
	err := s.scan(&l.names, of.prefix)
	l.names.order(of.after)
	return l, err
}

var byteOrderMark = []byte("\ufeff")

func (s *Store) open(e *Entry, dropMark bool) error {
	r := &s.record
	if fault := s.codec.Read(&s.reader, r); fault != "" {
		return s.unreadable(fault, r)
	}
	if s.start = s.reader.Position; r.Form == record.Text {
		if e.Text, e.TextAt = r.Item, s.reader.TextAt(); dropMark && r.Wide() && bytes.HasPrefix(s.reader.Next(), byteOrderMark) {
			e.TextAt++
		}
	}
	return nil
}

func (s *Store) read(use func([]byte) error) error {
	for s.reader.Position = s.start; s.reader.Left > 0; {
		block := s.reader.Next()
		if block == nil {
			return s.unreadable(kverr.Damaged, &s.record)
		}
		if err := use(block); err != nil {
			return err
		}
	}
	return nil
}

// passOver never does, as LocalStorageKV has no way to report what it left out.
func (*Store) passOver(error) bool { return false }
