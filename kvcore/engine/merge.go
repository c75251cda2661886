package engine

import (
	"errors"
	"slices"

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
	stopAt     int64 // the uptime at which to stop, if the page is letting go
}

// mergeAllMs, and the time to settle, are how long a deleted value stays in the files.
const mergeAllMs = 45_000

func (m *merger) init(db *DB) {
	m.db = db
	m.tiers.init(db, m.mergeTiers)
	m.all.init(db, m.mergeAll)
}

func (m *merger) stopSoon() { m.stopAt = m.db.Page.Uptime() + m.db.Sizes.GraceMs }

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
	if all.ExpiresBy(m.db.seconds()) && m.db.history.head().Noticed < m.db.launch.noticed {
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

func (m *merger) mergeTiers() error { return m.merge(&m.tiers, m.pickTier) }

func (m *merger) mergeAll() error {
	err := m.merge(&m.all, func() []table.Run {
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

// merge replaces the runs that pick returns with one. If the page is letting go it
// commits what it has done so far, and the chore goes on from there in a later turn.
func (m *merger) merge(c *chore, pick func() []table.Run) error {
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
	b := &builder{out: out, oldest: older == 0, reuse: reuseTidy, cacheBytes: db.Sizes.Cache / 8, enough: func() bool {
		return out.era != h.era || db.owner.state != owning && db.Page.Uptime() > m.stopAt
	}}
	var merged []table.Run
	_, err := b.build(v)
	switch {
	case err != nil:
	case out.era != h.era:
		err = errOvertaken
	case b.from == nil:
		merged, err = b.list()
	default:
		merged, err = withRest(b, inputs)
		c.after(0)
	}
	if err == nil {
		err = h.commit(out.era, func(next *manifest.Manifest) {
			end := len(next.Runs) - older
			newer := slices.Clip(next.Runs[:end-len(inputs)])
			next.Runs = append(append(newer, merged...), next.Runs[end:]...)
		})
	}
	v.close()
	if errors.Is(err, errOvertaken) {
		err = nil // What replaced the runs has planned their merges.
	}
	return out.end(err)
}

// withRest returns the inputs of a merge that has stopped early, each from the key that it
// stopped at. What it has built takes the place of all before that key, in the oldest.
func withRest(stopped *builder, inputs []table.Run) (runs []table.Run, _ error) {
	out := stopped.out
	for i := range inputs {
		b := builder{out: out, reuse: reuseAll, from: stopped.from}
		if i == len(inputs)-1 {
			b.tables = stopped.tables
		}
		rest, err := b.finish(&View{db: out.db, era: out.era, runs: inputs[i : i+1]})
		if err != nil {
			return nil, err
		}
		runs = append(runs, rest...)
	}
	return runs, nil
}
