package kvcore

import (
	"errors"
	"io"

	"golang.org/x/text/transform"
)

// A Reader decodes a value one block at a time.
type Reader struct {
	Position
	Item  Item
	store *Store
	key   []byte
}

// A Position is all that a Reader needs to go on later, besides its Item.
type Position struct {
	Left    int32 // bytes of the value still to come
	offset  int32
	sum     uint32
	lastSum uint32
}

// read starts on a record's value. The Reader lasts until the next call.
func (s *Store) read(r *record, key []byte) (*Reader, error) {
	if r.fault != nil {
		return nil, unreadable(r.fault, key)
	}
	if r.valueBytes == 0 && r.blocksAt != r.item.Size {
		return nil, unreadable(ErrDamaged, key)
	}
	at := Position{Left: int32(r.valueBytes), offset: int32(r.blocksAt), lastSum: r.lastSum}
	s.reader = Reader{at, r.item, s, key}
	return &s.reader, nil
}

// Resume goes on with a read that [Store.Get] began. The key is only for errors.
func (s *Store) Resume(key Text, item Item, at Position) *Reader {
	s.key, _ = key.appendUTF8(s.key[:0])
	s.reader = Reader{at, item, s, s.key}
	return &s.reader
}

// Next returns the next block. Call it while Left is above 0.
func (r *Reader) Next() ([]byte, error) {
	var f frame
	if !r.store.readFrame(&f, &r.Item, int(r.offset), r.sum, r.store.blockIn) {
		return nil, unreadable(ErrDamaged, r.key)
	}
	plain := decodeBlock(&f, r.store.plain)
	r.Left -= int32(len(plain))
	r.offset += int32(f.size)
	r.sum = f.sum
	endsWell := r.sum == r.lastSum && int(r.offset) == r.Item.Size
	if len(plain) == 0 || r.Left < 0 || r.Left == 0 && !endsWell {
		return nil, unreadable(ErrDamaged, r.key)
	}
	return plain, nil
}

// convert writes the rest of the value to out by way of t. It stands in for
// transform.NewWriter, whose buffers would cost more than a small value does.
func (r *Reader) convert(t transform.Transformer, out io.Writer) error {
	s := r.store
	if s.text == nil {
		s.text = make([]byte, 3*(BlockBytes+3)) // Each byte may become a U+FFFD.
	}
	t.Reset()
	for s.carry = s.carry[:0]; r.Left > 0; {
		block, err := r.Next()
		if err != nil {
			return err
		}
		if len(s.carry) > 0 {
			s.carry = append(s.carry, block...)
			block = s.carry
		}
		made, used, err := t.Transform(s.text, block, r.Left == 0)
		if err != nil && !errors.Is(err, transform.ErrShortSrc) {
			return err
		}
		_, _ = out.Write(s.text[:made])
		s.carry = append(s.carry[:0], block[used:]...)
	}
	return nil
}
