package record

import (
	"encoding/binary"

	"kvwasm/kvcore/kverr"
)

// A Packed record is a header frame, then a frame for each block of the value.
// The header's kind is the format version, and its payload:
//
//	last block's checksum u32 | value size uvarint | expiration uvarint | metadata
const (
	packedVersion = 1

	// No block expands further, so a header that claims more is forged.
	maxBytesPerUnit = 64
)

// appendPackedHeader writes a header frame at the start of buffer.
func appendPackedHeader(buffer, storageKey []byte, h *Header) []byte {
	payload := binary.LittleEndian.AppendUint32(buffer[framePrefixBytes:][:0], h.Sum)
	payload = binary.AppendUvarint(payload, uint64(h.ValueBytes))
	payload = binary.AppendUvarint(payload, uint64(h.Expiration))
	payload = append(payload, h.Metadata...)
	sealed, _ := sealFrame(buffer, packedVersion, len(payload), Checksum(storageKey))
	return sealed
}

func (c *Codec) readPackedHeader(r *Record) bool {
	var f frame
	if !c.readFrame(&f, r.Item, 0, Checksum(r.StorageKey), c.headerIn) {
		return false
	}
	if f.kind > packedVersion {
		r.Fault = kverr.NewerFormat
	}
	if f.kind != packedVersion || len(f.payload) < 4 {
		return false
	}
	size, n := binary.Uvarint(f.payload[4:])
	if n <= 0 || size > uint64(min(MaxValueBytes, maxBytesPerUnit*r.Item.Units)) {
		return false
	}
	expiration, m := binary.Uvarint(f.payload[4+n:])
	if m <= 0 || int64(expiration) < 0 {
		return false
	}
	r.Form, r.Sum, r.ValueBytes = Packed, binary.LittleEndian.Uint32(f.payload), int(size)
	r.Expiration, r.Metadata, r.valueAt = int64(expiration), f.payload[4+n+m:], f.units
	return true
}

// nextPacked returns the next block of a Packed value, or nil if it is damaged.
func (r *Reader) nextPacked() []byte {
	var f frame
	if !r.codec.readFrame(&f, &r.Item, int(r.at), r.sum, r.codec.blockIn) {
		return nil
	}
	plain := decodeBlock(&f, r.codec.plain)
	r.at += int32(f.units)
	r.sum = f.sum
	if len(plain) == int(r.Left) && (r.sum != r.lastSum || int(r.at) != r.Item.Units) {
		return nil
	}
	return plain
}
