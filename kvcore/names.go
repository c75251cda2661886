package kvcore

import (
	"bytes"
	"encoding/binary"
)

// names holds the result of a scan and hands it out, in byte order if asked.
// A page needs only the first few of many, so it is a heap and is never sorted.
type names struct {
	text    []byte
	spans   []span
	ordered bool
}

type span struct {
	lead       uint64 // the first eight bytes in which the names differ, which settle most comparisons
	start, end int32
}

func (n *names) len() int { return len(n.spans) }

// split takes names that each end in NUL.
func (n *names) split(text []byte) {
	n.text, n.spans, n.ordered = text, n.spans[:0], false
	for start := 0; start < len(text); {
		end := start + bytes.IndexByte(text[start:], 0)
		n.spans = append(n.spans, span{start: int32(start), end: int32(end)})
		start = end + 1
	}
}

// order makes pop go in byte order, starting past after unless that is nil.
func (n *names) order(after []byte) {
	kept := n.spans[:0]
	var shared []byte
	for _, s := range n.spans {
		name := n.text[s.start:s.end]
		if after != nil && bytes.Compare(name, after) <= 0 {
			continue
		}
		if len(kept) == 0 {
			shared = name
		}
		for !bytes.HasPrefix(name, shared) {
			shared = shared[:len(shared)-1]
		}
		kept = append(kept, s)
	}
	for i, s := range kept {
		var lead [8]byte
		copy(lead[:], n.text[int(s.start)+len(shared):s.end])
		kept[i].lead = binary.BigEndian.Uint64(lead[:])
	}
	n.spans, n.ordered = kept, true
	for i := len(kept)/2 - 1; i >= 0; i-- {
		n.sink(i)
	}
}

func (n *names) pop() []byte {
	first, last := n.spans[0], len(n.spans)-1
	n.spans[0] = n.spans[last]
	n.spans = n.spans[:last]
	if n.ordered {
		n.sink(0)
	}
	return n.text[first.start:first.end]
}

// sink restores the heap below i. container/heap would pay for an interface call in each comparison.
func (n *names) sink(i int) {
	spans := n.spans
	for {
		child := 2*i + 1
		if child >= len(spans) {
			return
		}
		if child+1 < len(spans) && n.less(&spans[child+1], &spans[child]) {
			child++
		}
		if !n.less(&spans[child], &spans[i]) {
			return
		}
		spans[i], spans[child] = spans[child], spans[i]
		i = child
	}
}

func (n *names) less(a, b *span) bool {
	if a.lead != b.lead {
		return a.lead < b.lead
	}
	return string(n.text[a.start:a.end]) < string(n.text[b.start:b.end])
}
