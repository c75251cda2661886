package engine

import (
	"errors"
	"slices"
	"strconv"

	"kvwasm/kvcore/engine/manifest"
	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/engine/wal"
	"kvwasm/kvcore/kverr"
)

// openingMs is how long opening waits for the lock and the files. After that, it is the calls that wait.
const openingMs = 3000

// Open takes the namespace ahead of the first call. Only a newer format is an
// error for good. After any other, each call tries again.
func (db *DB) Open(done func(error)) {
	var patience timer
	patience.set(db, openingMs, func() { done(nil) })
	db.submit(&call{lane: freeLane, run: func(err error) {
		if patience.cancel != nil {
			patience.stop()
			done(err)
		} else if err != nil {
			db.Page.Report(err)
		}
	}})
}

// forget ends a launch.
func (db *DB) forget() {
	for _, c := range db.owner.chores {
		c.stop()
	}
	db.owner.timer.stop()
	db.hints.timer.stop()
	db.sweeper.forget()
	db.launch, db.mem, db.reader.cache, db.disk.reported = launch{}, &memtable{}, cache{}, nil
}

// An epoch is a count, which is at least the time in seconds, and then some random bits.
// So it is above every epoch that was seen, and unlike any that a wipe has hidden.
const epochShift = 16

func (db *DB) newEpoch() {
	db.log.Epoch = db.epochFrom(db.log.Highest>>epochShift + 1)
	db.log.Highest = db.log.Epoch
}

func (db *DB) epochFrom(count uint64) uint64 {
	return max(count, uint64(uint32(db.seconds())))<<epochShift | db.Page.Random()>>(64-epochShift)
}

// load works out the state of the namespace: its newest sound manifest, and then the log.
func (db *DB) load() error {
	h := &db.history
	files, err := db.disk.ListFolder("")
	if err != nil {
		return err
	}
	r, err := db.recover(files, !db.launch.begun)
	if err != nil {
		return err
	}
	head := r.kept[len(r.kept)-1]
	replay, err := db.replay(head.Manifest)
	if err == nil && !db.launch.begun {
		err = db.dropTornPuts(replay)
	}
	if err != nil {
		return err
	}

	expected := db.log.Marker().Manifest
	if db.launch.begun && !h.cleared {
		expected = max(expected, h.head().Number)
	}
	h.adopt(r)
	h.highest, db.mem = max(h.highest, expected), r.mem
	if replay.Cleared {
		h.startEmpty(replay.From.Epoch)
		db.mem, r.fellBack, expected = &memtable{}, false, 0
	}
	for _, e := range replay.Entries {
		db.mem = db.mem.with(e)
	}
	lost := db.log.Resume(replay)
	db.hints.applied = h.head().Hints
	db.newEpoch()
	if r.fellBack || lost > 0 || expected > head.Number {
		db.reportLoss(", and "+strconv.Itoa(len(replay.Entries))+" later write(s) were recovered from localStorage", lost)
	}
	h.mark()

	if !db.launch.begun {
		db.beginLaunch()
	}
	// Data in an earlier format needs a manifest even if it came to no entry, and a wrong date must not stand.
	if h.earlier.found && h.head().Number == 0 || h.head().Time > db.seconds()+settleMs/1000 {
		h.outdated = true
	}
	if db.flusher.dirty() {
		db.flusher.chore.after(flushMs)
	}
	db.merger.planAtOpening()
	db.sweeper.chore.after(sweepMs)
	// A manifest that a kill has cut short was never the newest, and the log has all that it had.
	return db.hints.apply(lost > 0 || expected > head.Number || r.fellBack && expected != head.Number)
}

// reportLoss says that the namespace has gone back to its head.
func (db *DB) reportLoss(recovered string, lostItems int) {
	message := "the newest data of " + vfs.Folder(db.Prefix) + " is missing or damaged, so the namespace went back to "
	if head := db.history.head(); head.Time != 0 {
		message += "its state of " + strconv.FormatInt(db.seconds()-head.Time, 10) + " s ago"
	} else {
		message += "its first state"
	}
	message += recovered + "; any other change since is lost"
	if lostItems > 0 {
		message += ", among them the last " + strconv.Itoa(lostItems) + " write(s)"
	}
	db.Page.Report(kverr.New(kverr.BackupDamaged, message))
	db.history.outdated = true
}

// replay returns what the log adds to a manifest.
func (db *DB) replay(m *manifest.Manifest) (*wal.Replay, error) {
	return db.log.Replay(m.Covers, m.Number, func(clearEpoch uint64) bool {
		// A clear that could not read the files could not outrank their epoch either, so its time counts too.
		return clearEpoch <= m.Origin || clearEpoch < m.Covers.Epoch && int64(clearEpoch>>epochShift) < m.Time
	})
}

// dropTornPuts ends a replay before the large values that it needs and that a power cut has torn.
func (db *DB) dropTornPuts(replay *wal.Replay) error {
	whole := map[vfs.ID]bool{}
	for {
		at, err := db.lastTornPut(replay.Entries, whole)
		if at < 0 {
			return err
		}
		replay.Entries = replay.Entries[:at]
	}
}

// lastTornPut returns -1 if there is none. One that is replaced later does not count, as a full disk may have freed it.
func (db *DB) lastTornPut(entries []*table.Entry, whole map[vfs.ID]bool) (int, error) {
	replaced := map[string]bool{}
	for i, e := range slices.Backward(entries) {
		if e.Blob != 0 && !replaced[string(e.Key)] {
			if err := db.checkBlob(e.AsBlob(), whole, false); errors.Is(err, errTorn) {
				return i, nil
			} else if err != nil {
				return -1, err
			}
		}
		replaced[string(e.Key)] = true
	}
	return -1, nil
}
