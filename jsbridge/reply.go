//go:build js && wasm

package jsbridge

import (
	"encoding/binary"
	"strconv"

	"kvwasm/kvcore"
	"kvwasm/kvcore/kverr"
)

// A reply carries many results in a few crossings. The entries go as one JSON
// array. The values that Go decodes are emitted as the buffer fills, in pieces:
//
//	index of the entry u32 | length u32 | bytes
type reply struct {
	emit    imported
	call    int32 // that it answers, if that is the engine's
	outline []byte
	index   int
	pieces  []byte
	open    int // where the piece that can still grow starts, or -1
}

var results reply

const emitBytes = 64 << 10

func (r *reply) begin() *reply {
	r.outline, r.index, r.pieces, r.open = append(r.outline[:0], '['), -1, r.pieces[:0], -1
	return r
}

// next starts an entry, and returns the outline to add it to.
func (r *reply) next() []byte {
	if r.index, r.open = r.index+1, -1; r.index > 0 {
		return append(r.outline, ',')
	}
	return r.outline
}

func (r *reply) Add(entry *kvcore.Entry) {
	out := kverr.AppendQuoted(append(r.next(), `{"name":`...), entry.Key)
	if entry.Expiration != 0 {
		out = strconv.AppendInt(append(out, `,"expiration":`...), entry.Expiration, 10)
	}
	if len(entry.Metadata) > 0 {
		out = append(append(out, `,"metadata":`...), entry.Metadata...)
	}
	switch {
	case entry.Missing:
		out = append(out, `,"missing":true`...)
	case entry.Base64:
		out = append(out, `,"base64":true`...)
	case entry.Text != nil:
		out = strconv.AppendInt(append(out, `,"text":[`...), int64(entry.Text.Ref), 10)
		out = append(strconv.AppendInt(append(out, ','), int64(entry.TextAt), 10), ']')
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
		r.emit.call(address(r.pieces), int32(len(r.pieces)), r.call)
	}
	r.pieces, r.open = r.pieces[:0], -1
}

// end hands the reply over, unless the call failed.
func (r *reply) end(err error) int32 {
	if err == nil {
		r.flush()
		r.outline = append(r.outline, ']')
		give(r.outline)
	}
	return status(err)
}

// bulkResults gives each value's place in shared memory, so that only metadata needs parsing.
type bulkResults struct{ *reply }

func (r bulkResults) Add(entry *kvcore.Entry) {
	if r.outline = append(r.next(), entry.Metadata...); len(entry.Metadata) == 0 {
		r.outline = append(r.outline, "null"...)
	}
	p := &shared.places[r.index]
	if *p = (place{0, int32(entry.TextAt)}); entry.Missing {
		p.ref = -1
	} else if entry.Text != nil {
		p.ref = int32(entry.Text.Ref)
	}
}
