package room

import "kvwasm/kvcore/record"

// A Gauge estimates how much of one storage is in use. It measures now and then,
// and in between follows the writes that it is told of.
type Gauge struct {
	storage record.Storage
	wide    int

	used, keys int
	known      bool
	exact      bool // the last measuring went to the end
	credit     int  // earned by writes; measuring costs one for each key, so it stays a small part of their time
}

// NewGauge returns a Gauge for an engine that charges wide for a unit of a wide string.
func NewGauge(storage record.Storage, wide int) *Gauge { return &Gauge{storage: storage, wide: wide} }

// Cost returns what an item of so many units costs under a storage key.
func (g *Gauge) Cost(storageKey []byte, units int, wide bool) int {
	if wide {
		units *= g.wide
	}
	return len(storageKey) + units
}

// CostOf returns what a record costs, which is 0 if it is missing.
func (g *Gauge) CostOf(r *record.Record) int {
	if !r.Item.Exists() {
		return 0
	}
	return g.Cost(r.StorageKey, r.Item.Units, r.Wide())
}

// Used returns the estimate, ahead of a write of size bytes. It only
// needs to be right while the storage is lightly used.
func (g *Gauge) Used(size int) (int, error) {
	g.credit += 1 + size>>12
	fresh := g.known && g.credit < 8*g.keys+64 && (g.exact || g.used >= light)
	if fresh && g.used+size <= light {
		return g.used, nil
	}
	keys, err := g.storage.Len()
	// Far fewer keys than expected means a wipe, after which the quick forms fit again.
	if err != nil || fresh && keys >= g.keys-g.keys/8 {
		return g.used, err
	}
	const enough = 2 * light
	used, err := g.storage.Measure(g.wide, enough)
	*g = Gauge{g.storage, g.wide, used, keys, err == nil, used < enough, 0}
	return used, err
}

// Replace notes that an item which cost old now costs cost. A missing one costs 0.
func (g *Gauge) Replace(old, cost int) {
	g.used += cost - old
	g.keys += min(cost, 1) - min(old, 1)
}

// Forget notes that the storage has changed by an unknown amount.
func (g *Gauge) Forget() { g.known = false }
