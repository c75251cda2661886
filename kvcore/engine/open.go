package engine

import (
	"errors"
	"strconv"

	"kvwasm/kvcore/engine/manifest"
	"kvwasm/kvcore/engine/migrate"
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

// launch is what lasts from the first opening until the DB is closed.
type launch struct {
	// begun says that the namespace has been read once. No power cut can have come since.
	begun bool
	// lastTime is the time that the launch before gave its last manifest, and at is the uptime when that was read.
	lastTime, at int64
}

// carefulNow is the second by which expired entries may be dropped. It is no later than the
// last launch's time plus this one's own, so one launch with a wrong date destroys nothing.
func (db *DB) carefulNow() int64 {
	return min(db.Page.UnixMilli()/1000, db.launch.lastTime+(db.Page.Uptime()-db.launch.at)/1000)
}

// forget ends a launch.
func (db *DB) forget() {
	for _, c := range db.owner.chores {
		c.stop()
	}
	db.owner.timer.stop()
	db.sweeper.forget()
	db.launch, db.mem, db.reader.cache, db.disk.reported = launch{}, &memtable{}, cache{}, nil
}

// An epoch is a count, which is at least the time in seconds, and then some random bits.
// So it is above every epoch that was seen, and unlike any that a wipe has hidden.
const epochShift = 16

func (db *DB) newEpoch() {
	count := max(db.log.Highest>>epochShift+1, uint64(uint32(db.Page.UnixMilli()/1000)))
	db.log.Epoch = count<<epochShift | db.Page.Random()>>(64-epochShift)
	db.log.Highest = db.log.Epoch
}

// load works out the state of the namespace: its newest sound manifest, and then the log.
func (db *DB) load() error {
	h := &db.history
	files, err := db.disk.listTop()
	if err != nil {
		return err
	}
	r, err := db.recover(files, !db.launch.begun)
	if err != nil {
		return err
	}
	head := r.kept[len(r.kept)-1]
	replay, err := db.log.Replay(head.Covers, head.Number, func(epoch uint64) bool {
		// A clear that could not read the files could not outrank their epoch either, so its time counts too.
		return epoch <= head.Origin || epoch < head.Covers.Epoch && int64(epoch>>epochShift) < head.Time
	})
	if err == nil && !db.launch.begun {
		err = db.dropTornPuts(replay)
	}
	if err != nil {
		return err
	}

	expected := db.log.Marker()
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
	db.newEpoch()
	if r.fellBack || lost > 0 || expected > head.Number {
		db.reportLoss(", and "+strconv.Itoa(len(replay.Entries))+" later write(s) were recovered from localStorage", lost)
	}
	db.log.SetMarker(h.head().Number)

	if !db.launch.begun {
		db.launch = launch{true, h.head().Time, db.Page.Uptime()}
		if len(h.head().Runs)+len(db.mem.entries) == 0 {
			db.launch.lastTime = db.Page.UnixMilli() / 1000
		}
	}
	h.outdated = h.outdated || h.earlier.found && h.head().Number == 0 // Even if it came to no entry.
	// A time from the future must not stand as the last launch's, or a second wrong date would be believed.
	if h.outdated = h.outdated || h.head().Time > db.Page.UnixMilli()/1000+settleMs/1000; db.flusher.dirty() {
		db.flusher.chore.after(flushMs)
	}
	db.merger.planAtOpening()
	db.sweeper.chore.after(sweepMs)
	return nil
}

// reportLoss says that the namespace has gone back to its head.
func (db *DB) reportLoss(recovered string, lostItems int) {
	message := "the newest data of " + vfs.Folder(db.Prefix) + " is missing or damaged, so the namespace went back to "
	if head := db.history.head(); head.Time != 0 {
		message += "its state of " + strconv.FormatInt(db.Page.UnixMilli()/1000-head.Time, 10) + " s ago"
	} else {
		message += "its first state"
	}
	if message += recovered + "; any other change since is lost"; lostItems > 0 {
		message += ", among them the last " + strconv.Itoa(lostItems) + " write(s)"
	}
	db.Page.Report(kverr.New(kverr.BackupDamaged, message))
	db.history.outdated = true
}

// dropTornPuts ends a replay before the first large value that it needs and that a power cut has torn.
func (db *DB) dropTornPuts(replay *wal.Replay) error {
	whole := map[vfs.ID]bool{}
	for i := len(replay.Entries) - 1; i >= 0; {
		// One that is replaced later does not matter. It may have been freed on a full disk.
		replaced := map[string]bool{}
		for ; i >= 0; i-- {
			e := replay.Entries[i]
			if e.Blob != 0 && !replaced[string(e.Key)] {
				if err := db.checkBlob(e.AsBlob(), whole); errors.Is(err, errTorn) {
					replay.Entries, i = replay.Entries[:i], i-1
					break
				} else if err != nil {
					return err
				}
			}
			replaced[string(e.Key)] = true
		}
	}
	return nil
}

// A recovery is what the files say of a namespace.
type recovery struct {
	names    []manifest.Name
	kept     []kept
	fellBack bool
	earlier  earlier
	mem      *memtable // the data in an earlier format, if that is all there is
}

func (h *history) adopt(r *recovery) {
	h.kept, h.stale, h.earlier, h.outdated, h.cleared = r.kept, nil, r.earlier, false, false
	h.era++
	h.note(r.names)
	h.db.sweeper.listed = false
}

// recover finds the newest manifest that is sound and, if check is set, whose files are not torn.
func (db *DB) recover(files []string, check bool) (*recovery, error) {
	r := &recovery{mem: &memtable{}}
	r.names, _ = manifest.Names(files)
	var settled uint64 // nothing before this is ever used again
	for _, name := range r.names {
		if name.Number < settled {
			break
		}
		m, err := db.readManifest(name)
		if err != nil {
			return nil, err
		}
		if m == nil {
			r.fellBack = r.fellBack || len(r.kept) == 0
			continue
		}
		r.kept, settled = append([]kept{{m, db.settlesAt(m)}}, r.kept...), max(settled, m.Settled)
	}
	if err := db.findEarlier(r, files, settled == 0); err != nil {
		return nil, err
	}
	r.kept[0].settlesAt = longAgo

	// Manifests are removed when a later one settles. So the oldest has, and of the rest nothing is known.
	for whole := map[vfs.ID]bool{}; check && len(r.kept) > 1; r.kept, r.fellBack = r.kept[:len(r.kept)-1], true {
		for _, id := range r.earlier.blobs {
			whole[id] = true
		}
		if err := db.checkFiles(r.kept[len(r.kept)-1].Runs, r.kept[0].Runs, whole); err == nil {
			break
		} else if !errors.Is(err, errTorn) {
			return nil, err
		}
	}
	if len(r.kept) > 1 {
		r.mem = &memtable{}
	}
	return r, nil
}

// readManifest returns nil if it is damaged.
func (db *DB) readManifest(name manifest.Name) (*manifest.Manifest, error) {
	var data []byte
	var err error
	if !name.Empty {
		if data, err = db.disk.ReadFile(name.Path()); err != nil {
			return nil, err
		}
	}
	m, err := manifest.Decode(name, data)
	if errors.Is(err, kverr.NewerFormat) {
		return nil, kverr.New(kverr.NewerFormat, "the file "+vfs.Folder(db.Prefix)+"/"+name.Path()+" is in a newer format; update kvwasm to use it")
	}
	return m, nil
}

// settlesAt goes by a manifest's own time. One from the future is taken as new.
func (db *DB) settlesAt(m *manifest.Manifest) int64 {
	return db.Page.Uptime() + settleMs - max(0, db.Page.UnixMilli()-1000*(m.Time+1))
}

// findEarlier looks for data in an earlier format. If no manifest has settled, that comes before the first.
func (db *DB) findEarlier(r *recovery, files []string, needed bool) (err error) {
	if !needed {
		head := r.kept[len(r.kept)-1]
		r.earlier.found, err = db.earlier.Left(head.Migrated || head.Empty)
		r.earlier.found = r.earlier.found || len(migrate.Files(files)) > 0
		r.earlier.left = r.earlier.found
		return err
	}
	r.earlier.found, err = db.earlier.Read(files, func(e *table.Entry) {
		if r.mem = r.mem.with(e); e.Blob != 0 {
			r.earlier.blobs = append(r.earlier.blobs, e.Blob)
		}
	})
	for _, file := range files {
		r.fellBack = r.fellBack || file == vfs.Tables && len(r.kept) == 0 && !r.earlier.found
	}
	if r.earlier.left = r.earlier.found; r.earlier.found || len(r.kept) == 0 {
		r.kept = append([]kept{nothing}, r.kept...)
	}
	return err
}
