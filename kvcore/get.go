package kvcore

import "strconv"

// A Type is the form in which a read wants its value.
type Type int32

// The types, in the order that the shim numbers them.
const (
	TypeText Type = iota
	TypeJSON
	TypeArrayBuffer
	TypeStream
)

// GetOptions are the options of get and getWithMetadata.
type GetOptions struct {
	Type     Type
	CacheTTL Number // checked, and nothing is cached
}

func (o *GetOptions) checkCacheTTL() error {
	_, err := o.CacheTTL.duration("cacheTtl", MinCacheTTLSeconds)
	return err
}

// An Entry describes one key among the results of a call.
type Entry struct {
	Key        []byte
	Metadata   []byte // JSON, or empty
	Expiration int64  // seconds since the epoch, or 0
	Base64     bool   // the value that follows is in base64
	Missing    bool
}

// Results receives what a call with many results finds, and cannot fail.
type Results interface {
	Add(entry *Entry)
	// Write adds whole UTF-8 characters to the value of the latest entry.
	Write(p []byte) (int, error)
}

// Get returns a key's value and metadata, or a nil Reader if it is missing.
func (s *Store) Get(key Text, options GetOptions) (value *Reader, metadata []byte, err error) {
	if err := s.locate(key); err != nil {
		return nil, nil, err
	}
	if err := options.checkCacheTTL(); err != nil {
		return nil, nil, err
	}
	peek := valuePeek
	if options.Type == TypeStream {
		peek = headerPeek // Its blocks are read later, if ever.
	}
	err = s.meet(s.only(s.storageKey), peek, func(r *record) (err error) {
		if r.item.exists() {
			metadata = r.metadata
			value, err = s.read(r, s.key)
		}
		return err
	})
	return value, metadata, err
}

// bulkPeek keeps a whole batch of small values to one crossing, and its buffer modest.
const bulkPeek = 2048

// GetMany adds an entry for each of count keys, in order, with its value as
// text: one leading byte order mark is dropped, and ill-formed UTF-8 is replaced.
func (s *Store) GetMany(count int, keyAt func(int) Text, options GetOptions, results Results) error {
	if count < 1 || count > MaxBulkKeys {
		return fail(ErrLimit, "a bulk read has "+strconv.Itoa(count)+" keys; it takes 1 to "+strconv.Itoa(MaxBulkKeys))
	}
	if options.Type > TypeJSON {
		given := [...]string{TypeArrayBuffer: "arrayBuffer", TypeStream: "stream"}[options.Type]
		return fail(ErrLimit, `the type is "`+given+`"; a bulk read takes "text" or "json"`)
	}
	if err := options.checkCacheTTL(); err != nil {
		return err
	}
	s.batch.reset()
	for i := range count {
		if err := s.locate(keyAt(i)); err != nil {
			return err
		}
		s.batch.add(s.storageKey, nil)
	}

	total := 0
	return s.meet(&s.batch, bulkPeek, func(r *record) error {
		s.entry = Entry{Metadata: r.metadata, Missing: !r.item.exists()}
		results.Add(&s.entry)
		if !r.item.exists() {
			return nil
		}
		if total += r.valueBytes; total > MaxBulkBytes {
			return overLimit("the bulk result is at least", float64(total), "bytes", MaxBulkBytes)
		}
		key, _ := s.keyOf(r)
		value, err := s.read(r, key)
		if err != nil {
			return err
		}
		return value.convert(s.bulkDecoder, results)
	})
}
