package kvcore

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Changes are what a segment holds: prefixes that were cleared, and after that
// records that were stored or removed. A base clears the empty prefix.
// Everything goes by name, the part of a storage key after the scope.
type Changes struct {
	cleared []string
	records map[string]copied
}

type copied struct {
	item Item   // zero for a removal
	sum  uint64 // of its bytes, where it is to be compared
}

// Clear notes that every name with a prefix was removed.
func (c *Changes) Clear(prefix Text) { c.clear(prefix.String()) }

// Set notes the item that a name was given, or with a zero Item its removal.
func (c *Changes) Set(name Text, item Item) { c.set(name.String(), copied{item: item}) }

func (c *Changes) clear(prefix string) {
	maps.DeleteFunc(c.records, func(name string, _ copied) bool { return strings.HasPrefix(name, prefix) })
	if !c.clears(prefix) {
		c.cleared = append(c.cleared, prefix)
	}
}

func (c *Changes) set(name string, record copied) {
	if c.records == nil {
		c.records = map[string]copied{}
	}
	c.records[name] = record
}

func (c *Changes) clears(name string) bool {
	return slices.ContainsFunc(c.cleared, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// whole reports whether the changes are a complete state, with no need of earlier ones.
func (c *Changes) whole() bool { return c.clears("") }

// settles reports whether the changes say what became of a name.
func (c *Changes) settles(name string) bool {
	_, found := c.records[name]
	return found || c.clears(name)
}

// apply adds later changes.
func (c *Changes) apply(later *Changes) {
	for _, prefix := range later.cleared {
		c.clear(prefix)
	}
	for name, record := range later.records {
		c.set(name, record)
	}
}

// since returns the changes that turn an earlier whole state into this one.
func (c *Changes) since(earlier *Changes) *Changes {
	var delta Changes
	for name, record := range c.records {
		if was := earlier.records[name]; !was.item.exists() || was.sum != record.sum {
			delta.set(name, record)
		}
	}
	for name, was := range earlier.records {
		if _, found := c.records[name]; !found && was.item.exists() {
			delta.set(name, copied{})
		}
	}
	return &delta
}

// snapshot adds to state the live records whose names have a prefix.
func (s *Store) snapshot(state *Changes, prefix string) error {
	sum := xxhash.New()
	return s.walkKeys(walk{prefix: s.storageKeyOf(prefix), want: math.MaxInt, peek: bulkPeek}, func(r *record, _ []byte) error {
		sum.Reset()
		s.writeItem(sum, r.item)
		state.set(string(r.storageKey[len(s.scope):]), copied{r.item.detached(), sum.Sum64()})
		return nil
	})
}

// storageKeyOf returns a name's storage key, in s.storageKey.
func (s *Store) storageKeyOf(name string) []byte {
	s.storageKey = append(append(s.storageKey[:0], s.scope...), name...)
	return s.storageKey
}

// alive reports whether a copied record is there and has not expired.
func (s *Store) alive(name string, record copied, now int64) bool {
	return record.item.exists() && !s.open(s.storageKeyOf(name), record.item).expiredAt(now)
}
