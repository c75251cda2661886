package record

import "kvwasm/kvcore/kverr"

// A Reader decodes a value one block at a time. It gives no byte that it has not checked.
type Reader struct {
	Position
	Item  Item
	codec *Codec
}

// A Position is all that a Reader needs to go on later, besides its Item.
type Position struct {
	Left    int32 // bytes of the value still to come
	at      int32 // the next unit
	form    int32
	sum     uint32
	lastSum uint32
}

// Read starts r on a record's value. If it cannot, it returns why.
func (c *Codec) Read(r *Reader, record *Record) kverr.Code {
	if record.Fault != "" {
		return record.Fault
	}
	r.codec, r.Item = c, *record.Item
	r.Position = Position{Left: int32(record.ValueBytes), at: int32(record.valueAt), form: int32(record.Form), lastSum: record.Sum}
	switch {
	case record.Form == Text:
		// One checksum covers it all, so it is checked before any is given.
		if sum, size, _ := c.sumText(record.Item, record.valueAt, false); sum != record.Sum || size != record.ValueBytes {
			return kverr.Damaged
		}
	case (record.ValueBytes == 0 || record.Form == File) && record.valueAt != record.Item.Units:
		return kverr.Damaged
	case record.Form == File:
		return kverr.InFile
	}
	return ""
}

// Resume starts r where an earlier Reader stood before its Item lost its Head.
func (c *Codec) Resume(r *Reader, item Item, at Position) { *r = Reader{at, item, c} }

// TextAt returns the unit of Item at which an unread value stands as it is, or 0 if it has to be decoded.
func (r *Reader) TextAt() int {
	if r.form != int32(Text) {
		return 0
	}
	return int(r.at)
}

// Next returns the next block, or nil if the value is damaged. Call it while Left is above 0.
func (r *Reader) Next() []byte {
	var block []byte
	switch Form(r.form) {
	case Packed:
		block = r.nextPacked()
	case Binary:
		block = r.nextBinary()
	default:
		block = r.nextText()
	}
	if len(block) == 0 || len(block) > int(r.Left) {
		return nil
	}
	r.Left -= int32(len(block))
	return block
}

func (r *Reader) nextText() []byte {
	if head := r.Item.Head; r.Item.Whole {
		return head[len(head)-int(r.Left):][:min(r.Left, BlockBytes)]
	}
	n, next := r.codec.strings.Read(&r.Item, int(r.at), r.codec.plain[:BlockBytes])
	r.at = int32(next)
	return r.codec.plain[:n]
}

// Bytes returns a copy of all of an item.
func (c *Codec) Bytes(item *Item) []byte {
	if item.Whole {
		return append([]byte{}, item.Head...)
	}
	return c.Rest(item, 0)
}

// Rest returns a copy of an item from a unit on.
func (c *Codec) Rest(item *Item, at int) (all []byte) {
	for n := 0; at < item.Units; all = append(all, c.plain[:n]...) {
		n, at = c.strings.Read(item, at, c.plain[:BlockBytes])
	}
	return all
}

// Nowhere is io.Discard without the sync.Pool that it would add to the download.
type Nowhere struct{}

func (Nowhere) Write(p []byte) (int, error) { return len(p), nil }
