package engine

import (
	"slices"

	"kvwasm/kvcore/engine/wal"
)

// An unloader keeps the small writes that are still waiting when their page is unloaded, as one
// in pagehide is if the page has let go. It leaves a copy of each in the storage, as a hint to the owner.
type unloader struct {
	db     *DB
	active bool
	last   wal.Position // of the hints that it has left; the Seq is 0 if there is none
	room   int          // in bytes, for more
	clears []*call      // and imports, which were waiting too; what comes after them must not be kept without them
}

// SetUnloading says whether the page is being unloaded, so that nothing which waits may ever run.
func (db *DB) SetUnloading(unloading bool) {
	u := &db.unloader
	if u.active == unloading {
		return
	}
	u.takeBack()
	*u = unloader{db: db, active: unloading, room: db.Sizes.Log / 2}
	for _, c := range db.order.waiting() {
		u.keep(c)
	}
}

// keep leaves a hint for a call, if that needs one and can have one.
func (u *unloader) keep(c *call) {
	db, w := u.db, c.write
	if !u.active || c.turnOver || u.room <= 0 {
		return
	}
	if c.clears || c.touches != nil {
		u.clears = append(u.clears, c)
	}
	if w == nil || w.Entry.Size > db.Sizes.Large || u.followsAClear(w.Entry.Key) {
		return
	}
	if w.readValue(nil) != nil || w.setExpiration() != nil {
		return // So the call would have failed.
	}
	if u.last.Seq == 0 {
		u.last.Epoch = db.epochFrom(0)
	}
	// Another page may have cleared the namespace since this one let go.
	at, origin := wal.Position{Epoch: u.last.Epoch, Seq: u.last.Seq + 1}, max(db.history.head().Origin, db.log.Marker().Origin)
	size, err := db.log.SetHint(at, origin, &w.Entry)
	if err != nil {
		u.room = 0
		return
	}
	u.last, u.room, w.hint = at, u.room-size, at
}

func (u *unloader) followsAClear(key []byte) bool {
	return slices.ContainsFunc(u.clears, func(c *call) bool { return !c.turnOver && (c.clears || c.touches(key)) })
}

func (u *unloader) isOwn(at wal.Position) bool { return u.last.Seq > 0 && at.Epoch == u.last.Epoch }

// stored is for a write that the page has made after all. One that
// fails keeps its hint, as unloading may be what has cut a file call short.
func (u *unloader) stored(w *Write) {
	if u.isOwn(w.hint) {
		_ = u.db.log.RemoveHint(w.hint) // If it stays, the write is made once more.
	}
}

// takeBack is for a page that returns from the back/forward cache. It makes the writes whose hints are still there.
func (u *unloader) takeBack() {
	for _, c := range u.db.order.waiting() {
		if w := c.write; w != nil && u.isOwn(w.hint) {
			e, _, err := u.db.log.Hint(w.hint)
			w.handedOver = e == nil && err == nil
		}
	}
	for ; u.last.Seq > 0; u.last.Seq-- {
		_ = u.db.log.RemoveHint(u.last) // If it stays, the write is made once more.
	}
}
