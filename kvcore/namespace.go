package kvcore

import (
	"math"
	"unicode/utf16"
)

// Clear removes every key under prefix unread, so damaged and newer records go too.
func (s *Store) Clear(prefix Text) error {
	storagePrefix, err := s.StoragePrefix(prefix)
	if err != nil {
		return err
	}
	rests, err := s.storage.Scan(storagePrefix)
	if err != nil {
		return err
	}
	for s.names.split(rests); err == nil && s.nextBatch(storagePrefix, maxBatchKeys); {
		err = s.storage.Remove(&s.batch)
	}
	return err
}

// Usage is how much a namespace holds.
type Usage struct {
	Keys        int
	ValueBytes  int
	StoredBytes int // two for each code unit of its storage keys and records
}

// Usage measures the namespace from its headers.
func (s *Store) Usage() (Usage, error) {
	var usage Usage
	err := s.walkKeys(walk{prefix: s.scope, want: math.MaxInt, peek: headerPeek}, func(r *record, _ []byte) error {
		usage.Keys++
		usage.ValueBytes += r.valueBytes
		usage.StoredBytes += r.item.Size
		for _, char := range string(r.storageKey) {
			usage.StoredBytes += 2 * utf16.RuneLen(char)
		}
		return nil
	})
	return usage, err
}
