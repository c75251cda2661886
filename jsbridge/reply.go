//go:build js && wasm

package jsbridge

import (
	"encoding/binary"
	"strconv"

	"kvwasm/kvcore"
)

// A reply carries many results in a few crossings. The entries go as one JSON
// array. Their values are emitted as the buffer fills, in pieces of UTF-8:
//
//	index of the entry u32 | length u32 | text
type reply struct {
	host    *host
	outline []byte
	index   int
	pieces  []byte
	open    int // where the piece that can still grow starts, or -1
}

const emitBytes = 64 << 10

func (r *reply) begin() *reply {
	r.outline, r.index, r.pieces, r.open = append(r.outline[:0], '['), -1, r.pieces[:0], -1
	return r
}

func (r *reply) Add(entry *kvcore.Entry) {
	if r.index++; r.index > 0 {
		r.outline = append(r.outline, ',')
	}
	r.open = -1
	if entry.Missing {
		r.outline = append(r.outline, "null"...)
		return
	}
	out := kvcore.AppendQuoted(append(r.outline, `{"name":`...), entry.Key)
	if entry.Expiration != 0 {
		out = strconv.AppendInt(append(out, `,"expiration":`...), entry.Expiration, 10)
	}
	if len(entry.Metadata) > 0 {
		out = append(append(out, `,"metadata":`...), entry.Metadata...)
	}
	if entry.Base64 {
		out = append(out, `,"base64":true`...)
	}
	out = append(out, '}')
	r.outline = out
}

func (r *reply) Write(p []byte) (int, error) {
	if r.open < 0 {
		r.open = len(r.pieces)
		r.pieces = binary.LittleEndian.AppendUint64(r.pieces, uint64(max(r.index, 0)))
	}
	r.pieces = append(r.pieces, p...)
	binary.LittleEndian.PutUint32(r.pieces[r.open+4:], uint32(len(r.pieces)-r.open-8))
	if len(r.pieces) >= emitBytes {
		r.flush()
	}
	return len(p), nil
}

func (r *reply) flush() {
	if len(r.pieces) > 0 {
		r.host.emit.call(address(r.pieces), len(r.pieces))
	}
	r.pieces, r.open = r.pieces[:0], -1
}

// end hands the reply over, unless the call failed.
func (r *reply) end(err error) int32 {
	if err == nil {
		r.flush()
		r.outline = append(r.outline, ']')
		giveText(r.outline)
	}
	return status(err)
}
