package engine

import (
	"errors"

	"kvwasm/kvcore/engine/manifest"
	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/task"
)

// merger merges neighbouring runs, for two reasons. Runs of about one size are merged
// so that there are few. And now and then all are, so that what has been deleted,
// overwritten or has expired leaves the files. That rewrites only the tables that it touches.
type merger struct {
	db         *DB
	tiers, all chore
	running    task.Mutex
	stopAt     int64 // the uptime at which to give up, if the page is letting go
}

const (
	// mergeAllMs, and the time to settle, are how long a deleted value stays in the files.
	mergeAllMs = 45_000
	// graceMs is how long another page waits for a merge to end.
	graceMs = 2000
)

func (m *merger) init(db *DB) {
	m.db = db
	m.tiers.init(db, m.mergeTiers)
	m.all.init(db, m.mergeAll)
}

func (m *merger) stopSoon() { m.stopAt = m.db.Page.Uptime() + graceMs }

// plan sets the time of the merges that the head calls for.
func (m *merger) plan() {
	if m.pickTier() != nil {
		m.tiers.after(0)
	}
	if ms, needed := m.untilGarbage(); needed && !m.all.running {
		m.all.after(max(ms, mergeAllMs))
	}
}

// planAtOpening counts the time since the last launch too, or an app that never runs for long would never merge.
func (m *merger) planAtOpening() {
	m.plan()
	if ms, needed := m.untilGarbage(); needed {
		m.all.after(max(ms, sweepMs, mergeAllMs-(m.db.Page.UnixMilli()-1000*m.db.history.head().Time)))
	}
}

// untilGarbage returns how long it is until merging all runs could drop anything.
func (m *merger) untilGarbage() (ms int64, ever bool) {
	runs := m.db.history.head().Runs
	if len(runs) != 1 {
		return 0, len(runs) > 1
	}
	all := runs[0].Summary()
	if all.Deletes {
		return 0, true
	}
	// If the real clock is past the expiry and the careful one is not, a manifest must tell later launches the date.
	if all.ExpiresBy(m.db.Page.UnixMilli()/1000) && m.db.history.head().Noticed < m.db.launch.noticed {
		return 0, true
	}
	return 1000 * (all.Earliest - m.db.carefulNow()), all.Earliest != 0
}

// pickTier returns the oldest stretch of runs that has enough of one size, and none that is larger.
func (m *merger) pickTier() []table.Run {
	runs, sizes := m.db.history.head().Runs, &m.db.Sizes
	tiers := make([]int, len(runs))
	for i, run := range runs {
		all := run.Summary()
		for size := (all.KeyBytes + all.ApartBytes) / sizes.Table; size > 0; size /= sizes.Fanout {
			tiers[i]++
		}
	}
	for last := len(runs) - 1; last >= 0; last-- {
		first, alike := last+1, 0
		for ; first > 0 && tiers[first-1] <= tiers[last]; first-- {
			if tiers[first-1] == tiers[last] {
				alike++
			}
		}
		if alike >= sizes.Fanout {
			return runs[first : last+1]
		}
	}
	return nil
}

func (m *merger) mergeTiers() error { return m.merge(m.pickTier) }

func (m *merger) mergeAll() error {
	err := m.merge(func() []table.Run {
		if ms, needed := m.untilGarbage(); !needed || ms > 0 {
			return nil
		}
		return m.db.history.head().Runs
	})
	if ms, needed := m.untilGarbage(); needed && err == nil {
		m.all.after(max(ms, mergeAllMs))
	}
	return err
}

// merge replaces the runs that pick returns with one.
func (m *merger) merge(pick func() []table.Run) error {
	db, h := m.db, &m.db.history
	db.loop.Lock(&m.running)
	defer db.loop.Unlock(&m.running)
	inputs := pick()
	if inputs == nil {
		return nil
	}
	// Flushes may add newer runs meanwhile, so the inputs' place is counted from the oldest.
	older := 0
	for runs := h.head().Runs; &runs[len(runs)-1-older] != &inputs[len(inputs)-1]; {
		older++
	}
	v, out := db.view(inputs), db.newOutput()
	b := builder{out: out, oldest: older == 0, reuse: true, cacheBytes: db.Sizes.Cache / 8, wanted: func(*Item) (bool, error) {
		switch {
		case out.era != h.era:
			return false, errOvertaken
		case db.owner.state != owning && db.Page.Uptime() > m.stopAt:
			return false, errGaveWay
		}
		return true, nil
	}}
	merged, err := b.finish(v)
	if err == nil {
		err = h.commit(out.era, func(next *manifest.Manifest) {
			end := len(next.Runs) - older
			newer := next.Runs[: end-len(inputs) : end-len(inputs)]
			next.Runs = append(append(newer, merged...), next.Runs[end:]...)
		})
	}
	v.close()
	if errors.Is(err, errOvertaken) {
		err = nil // What replaced the runs has planned their merges.
	}
	return out.end(err)
}
