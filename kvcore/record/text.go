package record

import (
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"

	"kvwasm/kvcore/kverr"
)

// The header of a Text, Binary or File record is all ASCII, because one wide unit
// makes an engine hold the whole string wide:
//
//	checksum 6 | length 2 | version | form | value's checksum 6 | size | expiration | metadata | space
//
// Numbers are digits of six bits from '0' up, the lowest first. Size and
// expiration take five bits from each, and the sixth says that another follows.
const (
	textVersion = '2'

	lengthAt, versionAt, formAt, sumAt, sizeAt = 6, 8, 9, 10, 16
)

// appendTextHeader writes a header at the start of buffer.
func appendTextHeader(buffer, storageKey []byte, h *Header) []byte {
	p := buffer[:sizeAt]
	p[versionAt], p[formAt] = textVersion, byte(h.Form)
	putSum(p[sumAt:], h.Sum)
	for _, n := range [2]uint64{uint64(h.ValueBytes), uint64(h.Expiration)} {
		for ; n >= 32; n >>= 5 {
			p = append(p, '0'+32+byte(n&31))
		}
		p = append(p, '0'+byte(n))
	}
	if len(h.Metadata) > 0 {
		p = appendASCII(p, h.Metadata)
	}
	p = append(p, ' ')
	p[lengthAt], p[lengthAt+1] = '0'+byte(len(p)&63), '0'+byte(len(p)>>6)
	putSum(p, Checksum(p[lengthAt:])^Checksum(storageKey))
	return p
}

// appendASCII escapes the rest of Unicode. JSON has that only in strings, where it may be escaped.
func appendASCII(dst, json []byte) []byte {
	for _, r := range string(json) {
		if r < utf8.RuneSelf {
			dst = append(dst, byte(r))
			continue
		}
		if high, low := utf16.EncodeRune(r); high != utf8.RuneError {
			dst, r = appendHex(append(dst, `\u`...), uint16(high)), low
		}
		dst = appendHex(append(dst, `\u`...), uint16(r))
	}
	return dst
}

func putSum(p []byte, sum uint32) {
	for i := range 6 {
		p[i] = '0' + byte(sum>>(6*i)&63)
	}
}

// sumOf reads six digits. It needs eight bytes, and returns more than 32 bits if a digit is none.
func sumOf(p []byte) uint64 {
	n := binary.LittleEndian.Uint64(p) - 0x3030_3030_3030
	if n&0xC0C0_C0C0_C0C0 != 0 {
		return 1 << 32
	}
	n = n&0x003F_003F_003F | n&0x3F00_3F00_3F00>>2
	return n&0xFFF | n>>4&0xFFF000 | n>>8&0xFFF000000
}

func (c *Codec) readTextHeader(r *Record) bool {
	p := r.Item.Head
	if !r.Item.Whole && (len(p) < sizeAt || len(p) < lengthOf(p)) {
		n, _ := c.strings.Read(r.Item, 0, c.headerIn[:1<<12])
		p = c.headerIn[:n]
	}
	if len(p) < sizeAt || lengthOf(p) > len(p) || lengthOf(p) < sizeAt {
		return false
	}
	p = p[:lengthOf(p)]
	if sumOf(p) != uint64(Checksum(p[lengthAt:])^Checksum(r.StorageKey)) {
		return false
	}
	if p[versionAt] > textVersion {
		r.Fault = kverr.NewerFormat
	}

	var numbers [2]uint64
	at := sizeAt
	for i, shift := 0, 0; i < len(numbers); at++ {
		if at >= len(p)-1 || shift > 35 {
			return false
		}
		digit := p[at] - '0'
		if numbers[i] |= uint64(digit&31) << shift; digit < 32 {
			i, shift = i+1, 0
		} else {
			shift += 5
		}
	}
	r.Form, r.Sum, r.ValueBytes = Form(p[formAt]), uint32(sumOf(p[sumAt:])), int(numbers[0])
	r.Expiration, r.Metadata, r.valueAt = int64(numbers[1]), p[at:len(p)-1], len(p)
	switch units := r.Item.Units - r.valueAt; {
	case p[versionAt] != textVersion || r.ValueBytes > MaxValueBytes:
		return false
	case r.Form == Text:
		return r.ValueBytes <= 3*units
	case r.Form == Binary:
		return r.ValueBytes <= BlockBytes
	default:
		return r.Form == File
	}
}

func lengthOf(header []byte) int { return int(header[lengthAt]-'0') | int(header[lengthAt+1]-'0')<<6 }

// sumText returns the checksum and size of an item's UTF-8 from a unit on, which must be
// in its ASCII part. If strict, it also reports whether the text can be stored as it is.
func (c *Codec) sumText(item *Item, from int, strict bool) (sum uint32, size int, exact bool) {
	if item.Whole {
		p := item.Head[from:]
		return Checksum(p), len(p), !strict || len(p) == item.Units || !hasReplacement(p)
	}
	c.digest.Reset()
	for exact = true; from < item.Units; {
		n, next := c.strings.Read(item, from, c.plain[:BlockBytes])
		_, _ = c.digest.Write(c.plain[:n])
		exact = exact && (!strict || n == next-from || !hasReplacement(c.plain[:n]))
		size, from = size+n, next
	}
	return uint32(c.digest.Sum64()), size, exact
}

// hasReplacement looks for U+FFFD, which is also what a lone surrogate has become on
// its way here. The string would keep that, and so differ from the bytes that were checked.
func hasReplacement(p []byte) bool {
	const ones = 0x0101_0101_0101_0101
	for i := 0; i < len(p)-2; i++ {
		// Most words have no byte that could start it.
		for ; i+8 <= len(p); i += 8 {
			if x := binary.LittleEndian.Uint64(p[i:]) ^ 0xEF*ones; (x-ones)&^x&(0x80*ones) != 0 {
				break
			}
		}
		if i < len(p)-2 && p[i] == 0xEF && p[i+1] == 0xBF && p[i+2] == 0xBD {
			return true
		}
	}
	return false
}
