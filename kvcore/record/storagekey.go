package record

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// A storage key is RootPrefix + namespace + ":" + name, where a name is a KV key
// with two bytes escaped. docs/format.md has the details.
const (
	RootPrefix = "kvwasm1:"
	// MarkerPrefix starts the keys that hold no record, as no namespace is empty.
	MarkerPrefix = RootPrefix + ":"

	// No KV key has a name with these escapes in it.
	NoName      = "\x01\x03"
	HiddenNames = "\x01\x04"
	// AfterHiddenNames is the least name that is above every hidden one.
	AfterHiddenNames = "\x01\x05"
)

// NoteKey returns the storage key of an item that belongs to a namespace, and is no record.
func NoteKey(prefix []byte, name string) []byte {
	return []byte(MarkerPrefix + string(prefix[len(RootPrefix):]) + name)
}

// InFilesNote names the item which says that CapacitorKV keeps the namespace in files.
const InFilesNote = "in files"

const hexDigits = "0123456789abcdef"

// Prefix returns what every storage key of a namespace starts with. It escapes the
// separator, so that no prefix starts with another, and surrogates, which WebKit
// does not keep in a storage key when they are alone.
func Prefix(namespace []uint16) []byte {
	prefix := []byte(RootPrefix)
	for _, u := range namespace {
		if u == ':' || u == '%' || u < ' ' || u >= 0xD800 {
			prefix = appendHex(append(prefix, '%'), u)
		} else {
			prefix = utf8.AppendRune(prefix, rune(u))
		}
	}
	return append(prefix, ':')
}

func appendHex(dst []byte, u uint16) []byte {
	return append(dst, hexDigits[u>>12], hexDigits[u>>8&15], hexDigits[u>>4&15], hexDigits[u&15])
}

// AppendName frees NUL to separate keys in a batch: 00 becomes 01 01, and 01
// becomes 01 02. Names sort as their keys do, and keep their prefixes.
func AppendName(dst, key []byte) []byte {
	for _, b := range key {
		if b <= 1 {
			dst = append(dst, 1, b+1)
		} else {
			dst = append(dst, b)
		}
	}
	return dst
}

// SplitNames takes apart names that each end in NUL, as [Storage.Scan] gives them.
func SplitNames(joined []byte) (names []string) {
	for rest := string(joined); rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "\x00")
		names = append(names, name)
	}
	return names
}

// KeyOfName undoes AppendName, using buffer if need be. It returns nil if no key has that name.
func KeyOfName(buffer, name []byte) []byte {
	i := bytes.IndexByte(name, 1)
	if i < 0 {
		return name
	}
	key := buffer[:0]
	for ; i >= 0; i = bytes.IndexByte(name, 1) {
		if i+1 == len(name) || name[i+1]-1 > 1 {
			return nil
		}
		key, name = append(append(key, name[:i]...), name[i+1]-1), name[i+2:]
	}
	return append(key, name...)
}
