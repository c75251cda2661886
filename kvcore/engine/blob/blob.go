// Package blob is the form of a large value, which has files of its own.
//
// A blob is written once, in parts, before the entry that names it is stored. Each
// part is a piece of the value followed by a checksum, which ties it to its blob and
// its place. Nothing is compressed: disks are roomy, and photos do not shrink.
package blob

import (
	"encoding/binary"

	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/engine/wire"
)

const (
	// PartBytes makes a part just under 1 MiB in base64, as it crosses Capacitor's bridge.
	PartBytes = 720 << 10
	// TrailerBytes is the size of a part's checksum.
	TrailerBytes = 8
)

// A Blob is a value in files.
type Blob struct {
	ID   vfs.ID
	Size int
}

// Parts returns how many files the blob has.
func (b Blob) Parts() int { return (b.Size + PartBytes - 1) / PartBytes }

// PartSize returns how much of the value is in a part.
func (b Blob) PartSize(part int) int { return min(PartBytes, b.Size-part*PartBytes) }

// Path returns the path of a part.
func (b Blob) Path(part int) string { return b.ID.Path(vfs.Values, part, ".part") }

// Seal makes a piece of the value a part's file, by appending to it.
func (b Blob) Seal(part int, piece []byte) []byte {
	return binary.LittleEndian.AppendUint64(piece, b.checksum(part, piece))
}

// Open returns the piece of the value in a part's file, or nil if that is damaged.
func (b Blob) Open(part int, file []byte) []byte {
	size := b.PartSize(part)
	if len(file) != size+TrailerBytes || binary.LittleEndian.Uint64(file[size:]) != b.checksum(part, file[:size]) {
		return nil
	}
	return file[:size]
}

func (b Blob) checksum(part int, piece []byte) uint64 {
	return wire.Hash(uint64(b.ID)+uint64(part), piece)
}
