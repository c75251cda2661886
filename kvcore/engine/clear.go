package engine

import (
	"errors"
	"slices"

	"kvwasm/kvcore/engine/manifest"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/engine/wal"
)

// Clear empties the namespace, and calls back once no file holds its data. It needs no room, and reads
// files only to tell watchers the keys. Even if it fails the namespace is empty, and the files follow later.
func (db *DB) Clear(done func(error)) {
	c := &call{lane: wideLane, holdsBack: true, clears: true}
	c.run = func(err error) {
		if err != nil {
			done(err)
			return
		}
		db.order.awaitTurn(c)
		old, known := db.now(), db.launch.begun
		old.ofCall = true
		err = db.startAfresh()
		if known && db.watched() {
			db.announce(old, true)
		}
		old.close()
		db.reader.cache = cache{}
		db.order.endTurn(c)
		db.order.resume()

		h := &db.history
		db.loop.Lock(&h.writing)
		// A second clear may overtake the purge.
		for h.cleared && (err == nil || errors.Is(err, errOvertaken)) {
			err = h.purge()
		}
		db.loop.Unlock(&h.writing)
		if err != nil {
			err = db.flusher.chore.ended(err)
		}
		done(err)
	}
	db.submit(c)
}

// startAfresh does the part of a clear that needs no file.
func (db *DB) startAfresh() error {
	_ = db.log.Survey() // If this fails, so does the log's Clear.
	db.newEpoch()
	db.history.startEmpty(db.log.Epoch)
	db.mem, db.hints.applied = &memtable{}, nil
	db.beginLaunch()
	db.history.mark()
	if err := db.log.Clear(); err != nil {
		return err
	}
	return db.earlier.RemoveRecords()
}

func (h *history) startEmpty(epoch uint64) {
	h.kept = []kept{{&manifest.Manifest{Covers: wal.Position{Epoch: epoch}, Origin: epoch}, longAgo}}
	h.earlier, h.outdated, h.fellBack, h.cleared = earlier{}, false, false, true
	h.era++
}

// purge makes the files follow a clear. First it writes an empty manifest, before which nothing
// is ever used again. If the disk is too full for that, the data goes first.
func (h *history) purge() error {
	db, era := h.db, h.era
	for slices.ContainsFunc(db.views, func(v *View) bool { return v.ofCall && v.era != h.era }) {
		db.loop.Wait(&db.order.changed)
	}
	db.disk.awaitNone(vfs.Write)
	files, err := db.disk.ListFolder("")
	if err != nil {
		return err
	}
	names, _ := manifest.Names(files)
	for _, name := range names {
		h.highest = max(h.highest, name.Number)
	}
	marker := h.nextName(h.head().Origin, true)
	marked := db.disk.write(marker.Path(), nil) == nil
	// The oldest go first, so that a kill cannot leave an older state on top.
	for _, name := range slices.Backward(names) {
		if err := db.disk.remove([]string{name.Path()}); err != nil {
			return err
		}
	}
	if err := db.disk.remove(files); err != nil {
		return err
	}
	if err := db.earlier.RemoveRecords(); err != nil {
		return err
	}
	db.sweeper.forget()
	marked = marked || db.disk.write(marker.Path(), nil) == nil
	if era != h.era {
		return errOvertaken
	}
	h.cleared, h.stale = false, nil
	if marked {
		h.adoptEmpty(marker)
		db.sweeper.chore.after(sweepMs) // For the log's item.
	}
	return nil
}
