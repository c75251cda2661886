package kvcore_test

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"

	"kvwasm/kvcore"
)

// memory is a Storage in a map, with a quota and with faults on request.
type memory struct {
	items map[string]string
	quota int // in bytes of keys and items, or 0 for none
	held  []string

	calls   int                 // of the methods that can fail
	fails   func(call int) bool // nil for never
	faulted bool
}

var errInjected = errors.New("injected fault")

func newMemory() *memory { return &memory{items: map[string]string{}, held: []string{""}} }

func (m *memory) fault() error {
	if m.calls++; m.fails != nil && m.fails(m.calls-1) {
		m.faulted = true
		return errInjected
	}
	return nil
}

func (m *memory) used() (total int) {
	for key, item := range m.items {
		total += len(key) + len(item)
	}
	return total
}

func (m *memory) keys() []string { return slices.Sorted(maps.Keys(m.items)) }

func (m *memory) hold(item string) kvcore.Item {
	m.held = append(m.held, item)
	return kvcore.Item{Ref: len(m.held) - 1, Size: len(item)}
}

// Scan goes in an order that is neither the keys' own nor different from run to run.
func (m *memory) Scan(prefix []byte) (rests []byte, _ error) {
	keys := m.keys()
	slices.SortStableFunc(keys, func(a, b string) int { return int(b[len(b)-1]) - int(a[len(a)-1]) })
	for _, key := range keys {
		if rest, found := strings.CutPrefix(key, string(prefix)); found {
			rests = append(append(rests, rest...), 0)
		}
	}
	return rests, m.fault()
}

func (m *memory) Load(keys *kvcore.Keys, peek int) (items []kvcore.Item, _ error) {
	for key := range bytes.SplitSeq(keys.Joined(), []byte{0}) {
		var item kvcore.Item
		if content, found := m.items[string(key)]; found {
			item = m.hold(content)
			item.Head = []byte(content[:min(peek, len(content))])
		}
		items = append(items, item)
	}
	return items, m.fault()
}

func (m *memory) Set(key, head []byte, rest kvcore.Item) error {
	if err := m.fault(); err != nil {
		return err
	}
	item := string(head) + m.held[rest.Ref]
	if len(item)%2 != 0 {
		panic("half a code unit")
	}
	growth := len(key) + len(item)
	if old, found := m.items[string(key)]; found {
		growth = len(item) - len(old)
	}
	if m.quota > 0 && growth > 0 && m.used()+growth > m.quota {
		return kvcore.ErrQuota
	}
	m.items[string(key)] = item
	return nil
}

func (m *memory) Remove(keys *kvcore.Keys) error {
	for i := range keys.Len() {
		if err := m.fault(); err != nil {
			return err
		}
		delete(m.items, string(keys.At(i)))
	}
	return nil
}

func (m *memory) Read(item kvcore.Item, offset int, p []byte) {
	if offset%2 != 0 || len(p)%2 != 0 {
		panic("half a code unit")
	}
	copy(p, m.held[item.Ref][offset:offset+len(p)])
}

func (m *memory) Append(item kvcore.Item, p []byte) kvcore.Item {
	return m.hold(m.held[item.Ref] + string(p))
}
