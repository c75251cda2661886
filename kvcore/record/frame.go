package record

import "encoding/binary"

// A frame is the unit that a checksum covers in a Packed record:
//
//	checksum u32 | length u16 | kind u8 | payload | a zero to make the size even
//
// The checksum is salted, which ties a frame to its place. This layout is the
// same in every format, so that a newer header can be told from a damaged one.
type frame struct {
	sum     uint32
	kind    byte
	payload []byte
	units   int
}

const (
	framePrefixBytes = 7
	emptyFrameBytes  = 8
	maxFrameBytes    = framePrefixBytes + 0xFFFF
)

func frameSize(payloadBytes int) int { return (framePrefixBytes + payloadBytes + 1) &^ 1 }

// sealFrame completes a frame whose payload is already in place in buffer.
func sealFrame(buffer []byte, kind byte, payloadBytes int, salt uint32) (sealed []byte, sum uint32) {
	sealed = buffer[:frameSize(payloadBytes)]
	if payloadBytes%2 == 0 {
		sealed[len(sealed)-1] = 0
	}
	binary.LittleEndian.PutUint16(sealed[4:], uint16(payloadBytes))
	sealed[6] = kind
	sum = Checksum(sealed[4:]) ^ salt
	binary.LittleEndian.PutUint32(sealed, sum)
	return sealed, sum
}

// readFrame reads the frame at a unit, and reports whether it is whole.
func (c *Codec) readFrame(f *frame, item *Item, at int, salt uint32, buffer []byte) bool {
	if at+emptyFrameBytes/2 > item.Units {
		return false
	}
	p := item.Head[min(2*at, len(item.Head)):]
	if len(p) < emptyFrameBytes {
		p = buffer[:emptyFrameBytes]
		c.strings.Read(item, at, p)
	}
	payloadBytes := int(binary.LittleEndian.Uint16(p[4:]))
	size := frameSize(payloadBytes)
	if f.units = size / 2; at+f.units > item.Units {
		return false
	}
	if len(p) < size {
		p = buffer[:size]
		c.strings.Read(item, at, p)
	}
	f.sum, f.kind, f.payload = binary.LittleEndian.Uint32(p), p[6], p[framePrefixBytes:][:payloadBytes]
	return f.sum == Checksum(p[4:size])^salt
}

// OpenNote returns the payload of an item that is one frame, as a backup's marker was. It is nil if that is missing or damaged.
func (c *Codec) OpenNote(storageKey []byte, item *Item) []byte {
	var f frame
	if item.View != ViewPacked || !c.readFrame(&f, item, 0, Checksum(storageKey), c.headerIn) {
		return nil
	}
	return f.payload
}
