package kvcore

import (
	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
)

// A Store is LocalStorageKV: one record in the storage for each key. It serves one
// namespace at a time, chosen with [Store.Use].
type Store struct {
	rules
	storage   record.Storage
	codec     *record.Codec
	listings  listings
	lastSweep sweep

	// Buffers, kept so that an ordinary call allocates nothing.
	expired   record.Keys
	names     names
	record    record.Record
	reader    record.Reader
	start     record.Position // of that reader
	write     recordWrite
	entry     Entry
	converter converter
	decoded   []byte
}

// New returns a Store that tells the time by unixMilli.
func New(storage record.Storage, unixMilli func() int64) *Store {
	return &Store{rules: newRules(unixMilli), storage: storage, codec: record.NewCodec(storage)}
}

// Use selects the namespace of the calls that follow.
func (s *Store) Use(ns *Namespace) { s.ns = ns }

// Codec returns the Store's codec, whose buffers others may use between its calls.
func (s *Store) Codec() *record.Codec { return s.codec }

// CheckNotInFiles refuses a namespace that CapacitorKV has taken over, which would otherwise seem empty.
func (s *Store) CheckNotInFiles() error {
	items, err := s.storage.Load(s.one.Only(record.NoteKey(s.ns.prefix, record.InFilesNote)), record.HeaderPeek)
	if err != nil || !items[0].Exists() {
		return err
	}
	name := s.ns.prefix[len(record.RootPrefix) : len(s.ns.prefix)-1]
	return kverr.New(kverr.InFile, "the namespace "+kverr.Quote(name)+" is kept in the app's files; open it with CapacitorKV")
}

// loadOne returns the record under one storage key, expired or not. It lasts until the next load.
func (s *Store) loadOne(key *record.Keys, peek int) (*record.Record, error) {
	items, err := s.storage.Load(key, peek)
	if err != nil {
		return nil, err
	}
	s.codec.Open(&s.record, key.Joined(), &items[0])
	return &s.record, nil
}

func (s *Store) unreadable(fault kverr.Code, r *record.Record) error {
	return kverr.Unreadable(fault, s.keyOf(r.StorageKey))
}
