package kvcore

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"kvwasm/kvcore/kverr"
)

// ListOptions are the options of list. An empty Prefix or Cursor is none.
type ListOptions struct {
	Prefix, Cursor Text
	Limit          Number
}

// A listRequest is a page, or an export, that has been checked.
type listRequest struct {
	prefix []byte // of the storage keys
	after  []byte // the rest of the storage key to go on after, or nil
	limit  int
	values bool // they will be read
}

func (r *rules) checkList(options *ListOptions) (request listRequest, err error) {
	if request.limit, err = pageSize(options.Limit); err != nil {
		return request, err
	}
	if request.prefix, err = r.StoragePrefix(options.Prefix); err == nil && options.Cursor.Len > 0 {
		request.after, err = decodeCursor(request.prefix, &options.Cursor)
	}
	return request, err
}

// list adds a page of keys in UTF-8 byte order, and returns the cursor of the next page if there is one.
func list(from source, request *listRequest, results Results) (cursor []byte, _ error) {
	last, err := from.page(request, func(e *Entry, _ int) error {
		results.Add(e)
		return nil
	})
	if last == nil || err != nil {
		return nil, err
	}
	return encodeCursor(request.prefix, last), nil
}

func pageSize(limit Number) (int, error) {
	if !limit.Given {
		return MaxListKeys, nil
	}
	if !limit.finite() || limit.Value < 0 || limit.Value >= MaxListKeys+1 {
		return 0, kverr.New(kverr.Limit, "limit is "+kverr.Decimal(limit.Value)+"; it must be 1 to "+strconv.Itoa(MaxListKeys))
	}
	return cmp.Or(int(limit.Value), MaxListKeys), nil
}

// A cursor is the rest of the last storage key after the listing's prefix,
// behind a hash that ties it to that prefix, and so to the namespace.
func encodeCursor(prefix, rest []byte) []byte {
	raw := binary.LittleEndian.AppendUint64(nil, cursorHash(prefix, rest))
	return base64.RawURLEncoding.AppendEncode(nil, append(raw, rest...))
}

var strictBase64 = base64.RawURLEncoding.Strict()

func decodeCursor(prefix []byte, cursor *Text) (rest []byte, _ error) {
	text, _ := cursor.appendUTF8(nil)
	raw, err := strictBase64.AppendDecode(nil, text)
	if err != nil || len(raw) < 8 || binary.LittleEndian.Uint64(raw) != cursorHash(prefix, raw[8:]) {
		return nil, kverr.New(kverr.Cursor, "the cursor was not returned by a list of this namespace with this prefix")
	}
	return raw[8:], nil
}

func cursorHash(prefix, rest []byte) uint64 {
	return xxhash.Sum64([]byte(string(prefix) + "\x00" + string(rest)))
}
