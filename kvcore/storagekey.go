package kvcore

import (
	"bytes"
	"unicode/utf8"
)

// A storage key is "kvwasm1:" + namespace + ":" + name, where a name is a KV
// key with two bytes escaped. docs/format.md has the details.
const rootPrefix = "kvwasm1:"

// appendScope escapes the separator, so that no scope starts with another, and
// surrogates, which WebKit does not keep in a storage key when they are alone.
func appendScope(dst []byte, namespace []uint16) []byte {
	dst = append(dst, rootPrefix...)
	for _, u := range namespace {
		if u == ':' || u == '%' || u < ' ' || u >= 0xD800 {
			dst = append(dst, '%', hexDigits[u>>12], hexDigits[u>>8&15], hexDigits[u>>4&15], hexDigits[u&15])
		} else {
			dst = utf8.AppendRune(dst, rune(u))
		}
	}
	return append(dst, ':')
}

// appendName frees NUL to separate keys in a batch: 00 becomes 01 01, and 01
// becomes 01 02. Names sort as their keys do, and keep their prefixes.
func appendName(dst, key []byte) []byte {
	for _, b := range key {
		if b <= 1 {
			dst = append(dst, 1, b+1)
		} else {
			dst = append(dst, b)
		}
	}
	return dst
}

// keyOfName undoes appendName, and reports whether a put could have made the name.
func keyOfName(buffer, name []byte) ([]byte, bool) {
	key := buffer[:0]
	for i := bytes.IndexByte(name, 1); i >= 0; i = bytes.IndexByte(name, 1) {
		if i+1 == len(name) || name[i+1]-1 > 1 {
			return nil, false
		}
		key, name = append(append(key, name[:i]...), name[i+1]-1), name[i+2:]
	}
	key = append(key, name...)
	return key, len(key) <= MaxKeyBytes && !reserved(key)
}

func reserved(key []byte) bool { return len(key) == 0 || string(key) == "." || string(key) == ".." }

// locate checks a key, and leaves it in s.key and its storage key in s.storageKey.
func (s *Store) locate(key Text) error {
	text, wellFormed, err := key.within(MaxKeyBytes, "the key", s.key)
	switch {
	case err != nil:
		return err
	case reserved(text):
		return fail(ErrArgument, "the key is "+quote(text)+`; it must have 1 to 512 bytes, and not be "." or ".."`)
	case !wellFormed:
		return fail(ErrEncoding, "key "+quote(text)+" has a lone surrogate, so it is not valid Unicode")
	}
	s.key = text
	s.storageKey = appendName(append(s.storageKey[:0], s.scope...), text)
	return nil
}

// StoragePrefix returns what the storage keys start with whose keys start with prefix.
func (s *Store) StoragePrefix(prefix Text) ([]byte, error) {
	text, wellFormed, err := prefix.within(MaxKeyBytes, "the prefix", s.key)
	if err != nil {
		return nil, err
	}
	s.storageKey = append(s.storageKey[:0], s.scope...)
	if !wellFormed {
		// No key starts with a lone surrogate, and no name with this escape.
		return append(s.storageKey, 1, 3), nil
	}
	s.storageKey = appendName(s.storageKey, text)
	return s.storageKey, nil
}

// KeyOf returns the key that is stored under name, the part of a storage key after the scope.
func (s *Store) KeyOf(name Text) ([]byte, bool) {
	text, wellFormed := name.appendUTF8(s.storageKey[:0])
	key, ok := keyOfName(s.key, text)
	return key, ok && wellFormed && name.Len == len(name.Units)
}

func (s *Store) keyOf(r *record) ([]byte, bool) { return keyOfName(s.key, r.storageKey[len(s.scope):]) }
