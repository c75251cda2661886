package wal

import (
	"bytes"
	"encoding/base64"
	"strconv"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/engine/wire"
)

// An item is text. Its numbers are in base 32, and a space follows each:
//
//	checksum, form, previous epoch, manifest, expiration, size, blob, key's size, metadata's size
//
// Then come the key, the metadata and the value. The checksum has seven digits. It covers the
// rest, and its seed is the hash of the storage key.
type item struct {
	form uint64
	// previous is the epoch of the item before it, whose sequence number is one less.
	previous uint64
	// manifest is the number of the last one that held changes which no item does.
	manifest uint64
	entry    table.Entry
}

const (
	formText = iota // or a blob
	formBase64
	formDelete
	formClear

	base      = 32
	sumDigits = 7
)

func (it *item) encode(dst, storageKey []byte) []byte {
	e := &it.entry
	if e.Kind == table.Delete {
		it.form = formDelete
	} else if !utf8.Valid(e.Value) {
		it.form = formBase64
	}
	dst = append(dst[:0], "0000000 "...)
	for _, n := range [...]uint64{it.form, it.previous, it.manifest, uint64(e.Expiration), uint64(e.Size), uint64(e.Blob), uint64(len(e.Key)), uint64(len(e.Metadata))} {
		dst = append(strconv.AppendUint(dst, n, base), ' ')
	}
	dst = append(append(dst, e.Key...), e.Metadata...)
	if it.form == formBase64 {
		dst = base64.StdEncoding.AppendEncode(dst, e.Value)
	} else {
		dst = append(dst, e.Value...)
	}
	putChecksum(dst, dst, storageKey)
	return dst
}

func putChecksum(dst, text, storageKey []byte) {
	sum := wire.Checksum(xxhash.Sum64(storageKey), text[sumDigits:])
	for i := range sumDigits {
		dst[sumDigits-1-i] = "0123456789abcdefghijklmnopqrstuv"[sum>>(5*i)%base]
	}
}

// decode returns nil if the text is damaged.
func decode(text, storageKey []byte) *item {
	if len(text) <= sumDigits {
		return nil
	}
	var sum [sumDigits]byte
	putChecksum(sum[:], text, storageKey)
	if !bytes.HasPrefix(text, sum[:]) {
		return nil
	}
	var n [8]uint64
	rest, ok := readNumbers(text[sumDigits+1:], ' ', n[:])
	keySize, metadataSize := n[6], n[7]
	if !ok || keySize > uint64(len(rest)) || metadataSize > uint64(len(rest))-keySize {
		return nil
	}
	it := &item{n[0], n[1], n[2], table.Entry{Expiration: int64(n[3]), Size: int(uint32(n[4])), Blob: vfs.ID(n[5])}}
	e := &it.entry
	e.Key, e.Metadata, e.Value = rest[:keySize], rest[keySize:][:metadataSize], rest[keySize+metadataSize:]
	switch it.form {
	case formBase64:
		e.Value, _ = base64.StdEncoding.AppendDecode(nil, e.Value) // If it fails, the size is wrong.
	case formDelete:
		e.Kind = table.Delete
	}
	if e.Blob == 0 && len(e.Value) != e.Size {
		return nil
	}
	return it
}

// readNumbers reads numbers that each end in a separator, or at the end of the text.
func readNumbers(text []byte, separator byte, numbers []uint64) (rest []byte, ok bool) {
	for i := range numbers {
		var digits []byte
		var err error
		digits, text, _ = bytes.Cut(text, []byte{separator})
		if numbers[i], err = strconv.ParseUint(string(digits), base, 64); err != nil {
			return nil, false
		}
	}
	return text, true
}
