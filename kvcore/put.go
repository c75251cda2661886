package kvcore

import (
	"errors"
	"io"
	"strconv"
	"unicode/utf8"
)

// PutOptions are the options of put.
type PutOptions struct {
	Expiration, TTL Number
	Metadata        Text // JSON, or empty
}

// A write is a put whose key, in s.key, and options have been checked.
type write struct {
	header
	ttl   int64
	fixed bool // it has an expiration, and no TTL overrides that
}

// A Body is a value, or its beginning, encoded as blocks. The zero Body is empty.
type Body struct {
	Item       Item
	ValueBytes int
	LastSum    uint32
}

func writeOf(body Body) write {
	return write{header: header{valueBytes: body.ValueBytes, lastSum: body.LastSum}}
}

// Put stores a value of up to BlockBytes. A longer one, or a stream, takes
// three steps: [Store.CheckPut], [Store.Extend] and [Store.Commit].
func (s *Store) Put(key Text, options *PutOptions, value []byte) error {
	var w write
	if err := s.accept(&w, key, options); err != nil {
		return err
	}
	var block []byte
	if w.valueBytes = len(value); len(value) > 0 {
		block, w.lastSum = sealBlock(s.out[maxHeaderBytes:], value, 0)
	}
	return s.replace(&w, len(block), Item{})
}

// CheckPut refuses a put for its key or its options, before its value is read.
func (s *Store) CheckPut(key Text, options *PutOptions) error {
	return s.accept(&write{}, key, options)
}

// CheckValueSize refuses a value that is known to have at least this many bytes.
func CheckValueSize(bytes float64) error {
	if bytes > MaxValueBytes {
		return overLimit("the value is at least", bytes, "bytes", MaxValueBytes)
	}
	return nil
}

// Extend encodes all that is left in value onto the end of body.
func (s *Store) Extend(body Body, value io.Reader) (Body, error) {
	for {
		// A reader of text stops short rather than split a character.
		n, err := io.ReadAtLeast(value, s.plain, BlockBytes-utf8.UTFMax)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return Body{}, err
		}
		body.ValueBytes += n
		if err := CheckValueSize(float64(body.ValueBytes)); err != nil {
			return Body{}, err
		}
		if n > 0 {
			var block []byte
			block, body.LastSum = sealBlock(s.out, s.plain[:n], body.LastSum)
			body.Item = s.storage.Append(body.Item, block)
		}
		if err != nil {
			return body, nil
		}
	}
}

// Commit stores a body under a key and options that passed [Store.CheckPut].
func (s *Store) Commit(key Text, options *PutOptions, body Body) error {
	w := writeOf(body)
	if err := s.parse(&w, key, options); err != nil {
		return err
	}
	return s.replace(&w, 0, body.Item)
}

// Delete removes a key. A missing one is no error.
func (s *Store) Delete(key Text) error {
	if err := s.locate(key); err != nil {
		return err
	}
	if _, err := s.replaceable(); err != nil {
		return err
	}
	return s.remove(s.storageKey)
}

// parse checks all about a put that does not depend on the time.
func (s *Store) parse(w *write, key Text, options *PutOptions) (err error) {
	if err := s.locate(key); err != nil {
		return err
	}
	if w.expiration, err = options.Expiration.whole("expiration"); err != nil {
		return err
	}
	if w.ttl, err = options.TTL.duration("expirationTtl", MinTTLSeconds); err != nil {
		return err
	}
	w.fixed = options.Expiration.Given && !options.TTL.Given
	w.metadata, _, err = options.Metadata.within(MaxMetadataBytes, "the metadata", s.metadata)
	if string(w.metadata) == "null" {
		w.metadata = nil
	}
	return err
}

// accept checks a put at the time of its call.
func (s *Store) accept(w *write, key Text, options *PutOptions) error {
	if err := s.parse(w, key, options); err != nil || !w.fixed {
		return err
	}
	if now := s.now(); w.expiration < now+MinTTLSeconds {
		return fail(ErrLimit, "expiration is "+decimal(options.Expiration.Value)+"; it must be at least "+
			strconv.Itoa(MinTTLSeconds)+" seconds after the present, "+strconv.FormatInt(now, 10))
	}
	return nil
}

// tooLate reports whether a write's own expiration has come.
func (s *Store) tooLate(w *write) bool { return w.fixed && w.expiration <= s.now() }

// replaceable returns the record under s.storageKey, unless it is of a newer format.
func (s *Store) replaceable() (*record, error) {
	item, err := s.load(s.storageKey, headerPeek)
	if err != nil {
		return nil, err
	}
	r := s.open(s.storageKey, item)
	if r.fault != nil && errors.Is(r.fault, ErrNewerFormat) {
		return nil, unreadable(r.fault, s.key)
	}
	return r, nil
}

// replace stores a record whose value is blockBytes in s.out, or else rest.
func (s *Store) replace(w *write, blockBytes int, rest Item) error {
	if _, err := s.replaceable(); err != nil {
		return err
	}
	if s.tooLate(w) {
		return fail(ErrLimit, "expiration "+strconv.FormatInt(w.expiration, 10)+" passed before the value could be stored")
	}
	return s.set(s.storageKey, s.head(w, blockBytes), rest)
}

// head starts the TTL, and puts the header in front of the block in s.out.
func (s *Store) head(w *write, blockBytes int) []byte {
	if w.ttl > 0 {
		w.expiration = s.now() + w.ttl
	}
	sealed := sealHeader(s.out, s.storageKey, &w.header)
	start := maxHeaderBytes - len(sealed)
	copy(s.out[start:], sealed)
	return s.out[start : maxHeaderBytes+blockBytes]
}
