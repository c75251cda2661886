package kvcore

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

// A frame is the unit that a checksum covers. Headers and blocks are frames:
//
//	checksum u32 | length u16 | kind u8 | payload | a zero to make the size even
//
// The checksum is salted, which ties a frame to its place. This layout is the
// same in every format, so that a newer header can be told from a damaged one.
type frame struct {
	sum     uint32
	kind    byte
	payload []byte
	size    int
}

const (
	framePrefixBytes = 7
	emptyFrameBytes  = 8
	maxFrameBytes    = framePrefixBytes + 0xFFFF
)

func frameSize(payloadBytes int) int { return (framePrefixBytes + payloadBytes + 1) &^ 1 }

func checksum(p []byte) uint32 { return uint32(xxhash.Sum64(p)) }

// sealFrame completes a frame whose payload is already in place in buffer.
func sealFrame(buffer []byte, kind byte, payloadBytes int, salt uint32) (sealed []byte, sum uint32) {
	sealed = buffer[:frameSize(payloadBytes)]
	if payloadBytes%2 == 0 {
		sealed[len(sealed)-1] = 0
	}
	binary.LittleEndian.PutUint16(sealed[4:], uint16(payloadBytes))
	sealed[6] = kind
	sum = checksum(sealed[4:]) ^ salt
	binary.LittleEndian.PutUint32(sealed, sum)
	return sealed, sum
}

// readFrame reads the frame at an offset, and reports whether it is whole.
func (s *Store) readFrame(f *frame, item *Item, offset int, salt uint32, buffer []byte) bool {
	if offset+emptyFrameBytes > item.Size {
		return false
	}
	payloadBytes := int(binary.LittleEndian.Uint16(s.bytesOf(item, offset, buffer[:emptyFrameBytes])[4:]))
	f.size = frameSize(payloadBytes)
	if offset+f.size > item.Size {
		return false
	}
	p := s.bytesOf(item, offset, buffer[:f.size])
	f.sum, f.kind, f.payload = binary.LittleEndian.Uint32(p), p[6], p[framePrefixBytes:][:payloadBytes]
	return f.sum == checksum(p[4:])^salt
}

// bytesOf returns len(buffer) bytes of an item, from its Head if they are there.
func (s *Store) bytesOf(item *Item, offset int, buffer []byte) []byte {
	if end := offset + len(buffer); end <= len(item.Head) {
		return item.Head[offset:end]
	}
	s.storage.Read(*item, offset, buffer)
	return buffer
}
