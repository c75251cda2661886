package kvcore

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"strconv"

	"github.com/cespare/xxhash/v2"
)

// ListOptions are the options of list. An empty Prefix or Cursor is none.
type ListOptions struct {
	Prefix, Cursor Text
	Limit          Number
}

// List adds a page of keys in UTF-8 byte order, and returns the cursor of the
// next page if there is one. A record that cannot be read is listed by name alone.
func (s *Store) List(options ListOptions, results Results) (cursor []byte, err error) {
	limit, err := pageSize(options.Limit)
	if err != nil {
		return nil, err
	}
	// One key beyond the page shows whether the list is complete.
	w := walk{ordered: true, want: limit + 1, peek: headerPeek}
	if w.prefix, err = s.StoragePrefix(options.Prefix); err != nil {
		return nil, err
	}
	if options.Cursor.Len > 0 {
		if w.after, err = decodeCursor(w.prefix, options.Cursor); err != nil {
			return nil, err
		}
	}

	var next []byte
	err = s.walkKeys(w, func(r *record, key []byte) error {
		if limit == 0 {
			cursor = next
			return nil
		}
		s.entry = Entry{Key: key, Metadata: r.metadata, Expiration: r.expiration}
		results.Add(&s.entry)
		if limit--; limit == 0 {
			next = encodeCursor(w.prefix, r.storageKey[len(w.prefix):])
		}
		return nil
	})
	return cursor, err
}

func pageSize(limit Number) (int, error) {
	if !limit.Given {
		return MaxListKeys, nil
	}
	if !limit.finite() || limit.Value < 0 || limit.Value >= MaxListKeys+1 {
		return 0, fail(ErrLimit, "limit is "+decimal(limit.Value)+"; it must be 1 to "+strconv.Itoa(MaxListKeys))
	}
	return cmp.Or(int(limit.Value), MaxListKeys), nil
}

// A cursor is the rest of the last storage key after the listing's prefix,
// behind a hash that ties it to that prefix, and so to the namespace.
func encodeCursor(prefix, rest []byte) []byte {
	raw := binary.LittleEndian.AppendUint64(nil, cursorHash(prefix, rest))
	return base64.RawURLEncoding.AppendEncode(nil, append(raw, rest...))
}

func decodeCursor(prefix []byte, cursor Text) (rest []byte, _ error) {
	text, _ := cursor.appendUTF8(nil)
	raw, err := base64.RawURLEncoding.Strict().AppendDecode(nil, text)
	if err != nil || len(raw) < 8 || binary.LittleEndian.Uint64(raw) != cursorHash(prefix, raw[8:]) {
		return nil, fail(ErrCursor, "the cursor was not returned by a list of this namespace with this prefix")
	}
	return raw[8:], nil
}

func cursorHash(prefix, rest []byte) uint64 {
	return xxhash.Sum64String(string(prefix) + "\x00" + string(rest))
}
