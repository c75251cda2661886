// Package record is the stored form of a key: its storage key, and the string
// under it. It knows nothing of KV's rules, and stores nothing itself.
//
// A record is a header and then a value, in one of four forms:
//
//	Text    ASCII header, then the string itself       text.go    the quickest
//	Binary  ASCII header, then seven bits to a unit    binary.go  the quickest for bytes
//	Packed  frames at sixteen bits a unit, compressed  packed.go  the smallest
//	File    ASCII header that names the value's files  text.go    only read, for the migration
//
// Every header has a checksum of its own that is salted with the storage key, and
// holds the checksum of the value. docs/format.md has the bytes.
package record

import (
	"github.com/cespare/xxhash/v2"

	"kvwasm/kvcore/kverr"
)

// A Form is how a record holds its value.
type Form byte

// All but Packed are written in the header as these letters.
const (
	Packed Form = 0
	Text   Form = 't'
	Binary Form = 'b'
	File   Form = 'f'
)

const (
	// BlockBytes is the most of a value that Go sees at a time.
	BlockBytes = 48 << 10
	// MaxValueBytes is the most that a header may claim.
	MaxValueBytes = 25 << 20

	// HeaderPeek is how much of an item to ask for when only its header is wanted.
	HeaderPeek = 96
	// ValuePeek covers all of a record whose value is one block, in any form.
	ValuePeek = maxHeaderBytes + BlockBytes/7*8 + 16

	// Escaping can make 1 KiB of metadata three times as long.
	maxHeaderBytes = 3136
)

// A Header is what a record says of its value.
type Header struct {
	Form       Form
	Sum        uint32 // of the value, or of its last block; for a File, the nonce in its files' names
	ValueBytes int
	Expiration int64  // seconds since the epoch, or 0 for never
	Metadata   []byte // JSON, or empty
}

// ExpiredAt reports whether the record has expired by a second.
func (h *Header) ExpiredAt(now int64) bool { return h.Expiration != 0 && h.Expiration <= now }

// A Record is an item with its header read.
type Record struct {
	StorageKey []byte
	Item       *Item
	Header
	// Fault is kverr.Damaged or kverr.NewerFormat, and then the Header is zero. It is empty otherwise.
	Fault kverr.Code

	valueAt int // in units
}

// Wide reports whether the record's string has units beyond ASCII.
func (r *Record) Wide() bool {
	return r.Item.View == ViewPacked || r.Form == Text && r.ValueBytes != r.Item.Units-r.valueAt
}

// A Codec reads and drafts records. What it returns points into its buffers, and
// lasts until the next call that does the same.
type Codec struct {
	strings Strings

	headerIn, blockIn []byte // read from beyond an Item's Head
	plain             []byte // one decoded block
	out               []byte // room for a header, and then for one encoded block
	digest            xxhash.Digest
}

// NewCodec returns a Codec for the items of strings.
func NewCodec(strings Strings) *Codec {
	return &Codec{
		strings:  strings,
		headerIn: make([]byte, maxFrameBytes),
		blockIn:  make([]byte, maxFrameBytes),
		plain:    make([]byte, BlockBytes+16),
		out:      make([]byte, maxHeaderBytes+maxFrameBytes),
	}
}

// Open reads an item's header into r.
func (c *Codec) Open(r *Record, storageKey []byte, item *Item) {
	r.StorageKey, r.Item, r.Fault = storageKey, item, ""
	switch {
	case !item.Exists():
		r.Header = Header{}
	case item.View == ViewText && c.readTextHeader(r):
	case item.View == ViewPacked && c.readPackedHeader(r):
	default:
		if r.Header = (Header{}); r.Fault == "" {
			r.Fault = kverr.Damaged
		}
	}
}

// Checksum is the 32-bit checksum of every stored format.
func Checksum(p []byte) uint32 { return uint32(xxhash.Sum64(p)) }
