// Package recordtest is a storage in memory, for tests.
package recordtest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
)

// Storage is a record.Storage in a map, with a quota and with faults on request.
type Storage struct {
	Items map[string]string
	Quota int      // in bytes of keys and items, or 0 for none
	Held  []string // strings are two bytes to a unit, the low one first
	// Ballast is added to what Measure finds, so that the storage seems fuller than it is.
	Ballast int
	Scans   int
	// Changing, unless it is nil, is called before each change.
	Changing func(key string)

	Calls   int                 // of the methods that can fail
	Fails   func(call int) bool // nil for never
	Faulted bool
}

// ErrInjected is the error of a fault.
var ErrInjected = errors.New("injected fault")

// New returns an empty Storage.
func New() *Storage { return &Storage{Items: map[string]string{}, Held: []string{""}} }

func (m *Storage) fault() error {
	if m.Calls++; m.Fails != nil && m.Fails(m.Calls-1) {
		m.Faulted = true
		return ErrInjected
	}
	return nil
}

// Used returns what counts against the Quota.
func (m *Storage) Used() (total int) {
	for key, item := range m.Items {
		total += len(key) + len(item)
	}
	return total
}

// Keys returns the keys in order.
func (m *Storage) Keys() []string { return slices.Sorted(maps.Keys(m.Items)) }

// Units returns text as a Storage holds it.
func Units(text string) string {
	var p []byte
	for _, u := range utf16.Encode([]rune(text)) {
		p = binary.LittleEndian.AppendUint16(p, u)
	}
	return string(p)
}

func unitAt(item string, i int) rune { return rune(item[2*i]) | rune(item[2*i+1])<<8 }

// Hold returns a handle to an item, with up to peek bytes in its Head.
func (m *Storage) Hold(content string, view record.View, peek int) record.Item {
	m.Held = append(m.Held, content)
	item := record.Item{Ref: len(m.Held) - 1, Units: len(content) / 2, View: view}
	if view == record.ViewBytes {
		item.Units = len(content)
	}
	head := make([]byte, min(peek, 2*len(content)))
	n, next := m.Read(&item, 0, head)
	item.Head, item.Whole = head[:n], next == item.Units
	return item
}

func (m *Storage) holdStored(content string, peek int) record.Item {
	if len(content) >= 8 && unitAt(content, 3) >= record.FirstTextUnit && unitAt(content, 3) <= record.LastTextUnit {
		return m.Hold(content, record.ViewText, peek)
	}
	return m.Hold(content, record.ViewPacked, peek)
}

// Len implements record.Storage.
func (m *Storage) Len() (int, error) { return len(m.Items), m.fault() }

// Measure implements record.Storage.
func (m *Storage) Measure(_, _ int) (int, error) {
	total := m.Ballast
	for key, item := range m.Items {
		total += len(key) + len(item)/2
	}
	return total, m.fault()
}

// Scan goes in an order that is neither the keys' own nor different from run to run.
func (m *Storage) Scan(prefix []byte) (rests []byte, _ error) {
	m.Scans++
	keys := m.Keys()
	slices.SortStableFunc(keys, func(a, b string) int { return int(b[len(b)-1]) - int(a[len(a)-1]) })
	for _, key := range keys {
		if rest, found := strings.CutPrefix(key, string(prefix)); found {
			rests = append(append(rests, rest...), 0)
		}
	}
	return rests, m.fault()
}

// Load implements record.Storage.
func (m *Storage) Load(keys *record.Keys, peek int) (items []record.Item, _ error) {
	for key := range bytes.SplitSeq(keys.Joined(), []byte{0}) {
		var item record.Item
		if content, found := m.Items[string(key)]; found {
			item = m.holdStored(content, peek)
		}
		items = append(items, item)
	}
	return items, m.fault()
}

// Set implements record.Storage.
func (m *Storage) Set(keys *record.Keys, draft *record.Draft) error {
	if err := m.fault(); err != nil {
		return err
	}
	key, item := keys.Joined(), string(draft.Head)
	if draft.View == record.ViewText {
		item = Units(item)
	}
	item += m.Held[draft.Rest.Ref]
	if len(item)%2 != 0 {
		panic("half a code unit")
	}
	growth := len(key) + len(item)
	if old, found := m.Items[string(key)]; found {
		growth = len(item) - len(old)
	}
	if m.Quota > 0 && growth > 0 && m.Used()+growth > m.Quota {
		return kverr.Quota
	}
	m.changing(key)
	m.Items[string(key)] = item
	return nil
}

func (m *Storage) changing(key []byte) {
	if m.Changing != nil {
		m.Changing(string(key))
	}
}

// Remove implements record.Storage.
func (m *Storage) Remove(keys *record.Keys) error {
	for i := range keys.Len() {
		if err := m.fault(); err != nil {
			return err
		}
		m.changing(keys.At(i))
		delete(m.Items, string(keys.At(i)))
	}
	return nil
}

// Read implements record.Storage.
func (m *Storage) Read(item *record.Item, from int, p []byte) (n, next int) {
	content := m.Held[item.Ref]
	switch item.View {
	case record.ViewBytes:
		n = copy(p, content[from:item.Units])
		return n, from + n
	case record.ViewPacked:
		n = copy(p[:len(p)&^1], content[2*from:])
		return n, from + n/2
	}
	for from < item.Units {
		r, units := unitAt(content, from), 1
		if utf16.IsSurrogate(r) {
			if r = utf16.DecodeRune(r, unitAt(content[2*from+2:min(len(content), 2*from+4)]+"\x00\x00", 0)); r != utf8.RuneError {
				units = 2
			}
		}
		if n+utf8.RuneLen(r) > len(p) {
			break
		}
		n, from = n+utf8.EncodeRune(p[n:], r), from+units
	}
	return n, from
}

// Append implements record.Storage.
func (m *Storage) Append(item record.Item, p []byte) record.Item {
	return m.Hold(m.Held[item.Ref]+string(p), record.ViewPacked, 0)
}
