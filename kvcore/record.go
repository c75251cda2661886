package kvcore

import "encoding/binary"

// A record is a header frame, then a frame for each block of the value.
// The header's kind is the format version, its salt the storage key's checksum,
// and its payload:
//
//	last block's checksum u32 | value size uvarint | expiration uvarint | metadata
const (
	formatVersion  = 1
	maxHeaderBytes = 1056

	// No block expands further, so a header that claims more is forged.
	maxExpansion = 32

	// How much of an item to ask for at once, when only its header is wanted and when all is.
	headerPeek = 96
	valuePeek  = maxHeaderBytes + emptyFrameBytes + BlockBytes
)

type header struct {
	lastSum    uint32
	valueBytes int
	expiration int64 // seconds since the epoch, or 0 for never
	metadata   []byte
}

// A record is an item with its header read.
type record struct {
	storageKey []byte
	item       Item
	header
	blocksAt int
	fault    error // ErrDamaged or ErrNewerFormat, and then the header is zero
}

// sealHeader writes a header frame into buffer.
func sealHeader(buffer, storageKey []byte, h *header) []byte {
	payload := binary.LittleEndian.AppendUint32(buffer[framePrefixBytes:][:0], h.lastSum)
	payload = binary.AppendUvarint(payload, uint64(h.valueBytes))
	payload = binary.AppendUvarint(payload, uint64(h.expiration))
	payload = append(payload, h.metadata...)
	sealed, _ := sealFrame(buffer, formatVersion, len(payload), checksum(storageKey))
	return sealed
}

// open reads an item's header. The record lasts until the next call.
func (s *Store) open(storageKey []byte, item Item) *record {
	r := &s.met
	*r = record{storageKey: storageKey, item: item}
	if item.exists() {
		r.fault = s.readHeader(r)
	}
	return r
}

func (s *Store) readHeader(r *record) error {
	var f frame
	if !s.readFrame(&f, &r.item, 0, checksum(r.storageKey), s.headerIn) {
		return ErrDamaged
	}
	if f.kind > formatVersion {
		return ErrNewerFormat
	}
	if f.kind != formatVersion || len(f.payload) < 4 {
		return ErrDamaged
	}
	size, n := binary.Uvarint(f.payload[4:])
	if n <= 0 || size > uint64(min(MaxValueBytes, maxExpansion*r.item.Size)) {
		return ErrDamaged
	}
	expiration, m := binary.Uvarint(f.payload[4+n:])
	if m <= 0 || int64(expiration) < 0 {
		return ErrDamaged
	}
	r.header = header{binary.LittleEndian.Uint32(f.payload), int(size), int64(expiration), f.payload[4+n+m:]}
	r.blocksAt = f.size
	return nil
}
