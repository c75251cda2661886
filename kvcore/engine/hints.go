package engine

import (
	"slices"

	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/wal"
	"kvwasm/kvcore/kverr"
)

// hints applies the writes that other pages have left as they were unloaded (see unload.go).
type hints struct {
	db *DB
	// applied is the last hint that has been applied of each of the latest pages. The
	// manifest has it too, as a kill can undo a hint's removal and keep a later flush.
	applied []wal.Position
	timer   timer
}

const (
	// appliedKept is more pages than are unloaded while a manifest settles.
	appliedKept = 16
	// gatherMs lets all of a page's hints arrive, so that one scan finds them.
	gatherMs = 10
)

// HintPrefix returns what the storage key of each hint starts with.
func (db *DB) HintPrefix() []byte { return db.log.HintPrefix() }

// HintArrived says that another page has stored a hint.
func (db *DB) HintArrived() {
	db.hints.timer.set(db, gatherMs, func() {
		// Otherwise it is for whoever takes the namespace next.
		if db.owner.state != away && !db.owner.closed {
			db.hints.applyInTurn()
		}
	})
}

func (h *hints) applyInTurn() {
	db, c := h.db, &call{lane: wideLane, holdsBack: true}
	c.run = func(err error) {
		if err != nil {
			return
		}
		db.order.awaitTurn(c)
		if err := h.apply(false); err != nil {
			db.Page.Report(db.failed(kverr.RestoreFailed, "read the last writes of a closed tab to", err))
		}
		db.order.endTurn(c)
		db.order.resume()
	}
	db.submit(c)
}

// apply must have no other call running. If earlier writes are lost it drops
// the hints, as the state would otherwise be one that never existed.
func (h *hints) apply(lost bool) error {
	db := h.db
	found, err := db.log.Hints()
	for i := 0; err == nil && i < len(found); i++ {
		at := found[i]
		if db.unloader.isOwn(at) {
			continue // Its call is still to run.
		}
		if !h.wasApplied(at) {
			if !lost {
				err = h.store(at)
			}
			if err != nil {
				return err
			}
			h.markApplied(at)
		}
		_ = db.log.RemoveHint(at) // If it stays, it is known to have been applied.
		db.pause()
	}
	return err
}

func (h *hints) store(at wal.Position) error {
	db := h.db
	e, origin, err := db.log.Hint(at)
	switch {
	case err != nil:
		return err
	case e == nil:
		db.Page.Report(kverr.New(kverr.BackupDamaged, "a write that a tab made as it closed is damaged, and has been lost"))
	case origin < db.history.head().Origin: // It came before the last clear.
	case db.store(&Write{Entry: *e}) != nil:
		db.mem = db.mem.with(e) // There is no call to refuse, so it waits for a flush that works.
		db.Page.Changed(e.Key, e.Kind == table.Delete)
	}
	return nil
}

func (h *hints) markApplied(at wal.Position) {
	latest := []wal.Position{at} // A flush may hold the old list.
	for _, other := range h.applied {
		if other.Epoch != at.Epoch && len(latest) < appliedKept {
			latest = append(latest, other)
		}
	}
	h.applied = latest
	h.db.planFlush()
}

func (h *hints) wasApplied(at wal.Position) bool {
	return slices.ContainsFunc(h.applied, func(last wal.Position) bool { return last.Epoch == at.Epoch && last.Seq >= at.Seq })
}
