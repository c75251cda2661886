package kvcore

import (
	"math"
	"unicode/utf16"

	"kvwasm/kvcore/record"
)

// Clear removes every key under prefix unread, so damaged and newer records go too.
func (s *Store) Clear(prefix Text) error {
	storagePrefix, err := s.StoragePrefix(prefix)
	if err != nil {
		return err
	}
	s.ns.gauge.Forget()
	s.ForgetSweep()
	err = s.scan(&s.names, storagePrefix)
	for err == nil && s.nextBatch(&s.names, &walk{prefix: storagePrefix}, maxBatchKeys) {
		err = s.storage.Remove(&s.batch)
	}
	return err
}

// Usage is how much a namespace holds.
type Usage struct {
	Keys        int
	ValueBytes  int
	StoredBytes int // two for each code unit of its storage keys and items
	FileBytes   int // the part of ValueBytes that is in large values, which have files of their own
}

// Usage measures the namespace from its headers.
func (s *Store) Usage() (usage Usage, err error) {
	if err := s.scan(&s.names, s.ns.prefix); err != nil {
		return usage, err
	}
	all := walk{prefix: s.ns.prefix, want: math.MaxInt, peek: record.HeaderPeek}
	err = s.walkKeys(&s.names, all, func(r *record.Record, _ []byte) error {
		usage.Keys++
		usage.ValueBytes += r.ValueBytes
		usage.StoredBytes += 2 * r.Item.Units
		for _, char := range string(r.StorageKey) {
			usage.StoredBytes += 2 * utf16.RuneLen(char)
		}
		return nil
	})
	return usage, err
}
