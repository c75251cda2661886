package engine

import (
	"slices"

	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/wal"
	"kvwasm/kvcore/kverr"
)

// hints keeps the small writes that are still waiting when their page is unloaded, as one in
// pagehide is if the page has let go. The page leaves a copy of each in the storage, and the
// owner applies those. If the page lives on it makes the writes itself, and removes the copies.
type hints struct {
	db        *DB
	unloading bool
	last      wal.Position // that this page has left; the Seq is 0 if there is none
	// applied is the last hint that has been applied of each of the latest pages. The
	// manifest has it too, as a kill can undo a hint's removal and keep a later flush.
	applied []wal.Position
	// dueAt is the uptime by which the hints that this page has heard of will have reached it.
	dueAt int64
}

// appliedKept is more pages than are unloaded while a manifest settles.
const appliedKept = 16

// SetUnloading says whether the page is being unloaded, so that nothing which waits may ever run.
func (db *DB) SetUnloading(unloading bool) {
	h := &db.hints
	// It is back, and answers for its own writes.
	for ; !unloading && h.last.Seq > 0; h.last.Seq-- {
		h.remove(h.last)
	}
	h.unloading = unloading
	for _, c := range db.order.waiting() {
		if h.leave(c) != nil {
			break // The storage is full.
		}
	}
}

// leave stores a hint for a call, if that needs one and can have one.
func (h *hints) leave(c *call) error {
	db, w := h.db, c.write
	if !h.unloading || c.turnOver || w == nil || w.Entry.Size > db.Sizes.Large || h.isOwn(w.hint) {
		return nil
	}
	if w.readValue(nil) != nil || w.setExpiration() != nil {
		return nil // So the call would have failed.
	}
	if h.last.Seq == 0 {
		h.last.Epoch = db.epochFrom(0)
		db.owner.post(hinted)
	}
	h.last.Seq++
	w.hint = h.last
	return db.log.SetHint(w.hint, db.history.head().Origin, &w.Entry)
}

func (h *hints) isOwn(at wal.Position) bool { return h.last.Seq > 0 && at.Epoch == h.last.Epoch }

func (h *hints) remove(at wal.Position) {
	_ = h.db.log.RemoveHint(at) // If it stays, it is known to have been applied.
	if h.wasApplied(at) {
		return
	}
	// A flush may hold the old list.
	others := slices.DeleteFunc(slices.Clone(h.applied), func(other wal.Position) bool { return other.Epoch == at.Epoch })
	h.applied = append(others[max(0, len(others)+1-appliedKept):], at)
	h.db.planFlush()
}

func (h *hints) wasApplied(at wal.Position) bool {
	return slices.ContainsFunc(h.applied, func(last wal.Position) bool { return last.Epoch == at.Epoch && last.Seq >= at.Seq })
}

// expect is for when another page says that it is leaving hints. Later calls wait for them.
func (h *hints) expect() {
	db := h.db
	h.dueAt = db.Page.Uptime() + lateItemsMs
	if db.owner.state == away || db.owner.closed {
		return // Whoever takes the namespace next applies them.
	}
	c := &call{lane: wideLane, holdsBack: true}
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

// apply makes the writes that other pages have left. No other call may be running. If the
// namespace went back it drops them, as the state would otherwise be one that never existed.
func (h *hints) apply(wentBack bool) error {
	db := h.db
	if ms := h.dueAt - db.Page.Uptime(); ms > 0 {
		db.sleep(ms)
	}
	found, err := db.log.Hints()
	for i := 0; err == nil && i < len(found); i++ {
		switch at := found[i]; {
		case h.isOwn(at): // Its call is still to run.
		case wentBack || h.wasApplied(at):
			h.remove(at)
		default:
			err = h.applyOne(at)
		}
		db.pause()
	}
	return err
}

func (h *hints) applyOne(at wal.Position) error {
	db := h.db
	e, origin, err := db.log.Hint(at)
	switch cleared := db.history.head().Origin; {
	case err != nil:
		return err
	case e == nil:
		db.Page.Report(kverr.New(kverr.BackupDamaged, "a write that a tab made as it closed is damaged, and has been lost"))
	case origin != cleared && at.Epoch>>epochShift <= cleared>>epochShift:
		// Its page had not heard of the last clear, and its time does not show that it came later.
	default:
		if w := (&Write{Entry: *e}); db.store(w) != nil {
			db.mem = db.mem.with(e) // There is no call to refuse, so it waits for a flush that works.
			db.Page.Changed(e.Key, e.Kind == table.Delete)
		}
	}
	h.remove(at)
	return nil
}
