package engine

import (
	"errors"
	"slices"

	"kvwasm/kvcore/engine/manifest"
	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/task"
)

// flusher writes the memtable as a run, and commits the changes that pass the log by.
type flusher struct {
	db      *DB
	chore   chore
	running task.Mutex
	batch   *batch // for the next flush, or nil
	writing *batch // in the flush that is running, or nil
}

// A batch is the writes that found no room in the log, and wait for one manifest.
type batch struct {
	mem  *memtable
	done bool
	err  error
}

// An ingest is runs that an output has written apart from the log, and that are to be the newest.
type ingest struct {
	runs []table.Run
	era  int
}

// flushMs gathers a burst of writes into one run, and leaves most of a second to write it.
const flushMs = 300

func (f *flusher) init(db *DB) {
	f.db = db
	f.chore.init(db, func() error { return f.flush(nil) })
}

// dirty reports whether the files lack anything.
func (f *flusher) dirty() bool {
	db, h := f.db, &f.db.history
	return len(db.mem.entries) > 0 || db.log.Last != h.head().Covers || h.outdated || h.cleared ||
		!slices.Equal(db.hints.applied, h.head().Hints)
}

// Flush calls back once the files have every earlier write.
func (db *DB) Flush(done func(error)) {
	if db.owner.state == away && db.launch.begun {
		done(nil) // It flushed as it let go.
		return
	}
	c := &call{lane: wideLane}
	c.run = func(err error) {
		if err == nil {
			db.order.awaitTurn(c)
			db.order.endTurn(c)
			err = db.flusher.chore.ended(db.flusher.flush(nil))
		}
		done(err)
	}
	db.submit(c)
}

// commit stores an entry by way of a manifest.
func (f *flusher) commit(e *table.Entry) error {
	if f.batch == nil {
		f.batch = &batch{mem: &memtable{}}
	}
	b := f.batch
	b.mem = b.mem.with(e)
	for !b.done {
		f.db.loop.WaitUnlocked(&f.running)
		if !b.done {
			_ = f.flush(nil) // The batch has the error.
		}
	}
	return b.err
}

// deleting returns the deletes that wait for the running flush. On a full disk, that may need their room.
func (f *flusher) deleting() *memtable {
	deletes := &memtable{}
	for i := 0; f.writing != nil && i < len(f.writing.mem.entries); i++ {
		if e := f.writing.mem.entries[i]; e.Kind == table.Delete {
			deletes.entries = append(deletes.entries, e)
		}
	}
	return deletes
}

// flush makes one manifest of the memtable, the batch and the ingest, which may be nil.
func (f *flusher) flush(in *ingest) error {
	db := f.db
	db.loop.Lock(&f.running)
	defer db.loop.Unlock(&f.running)
	for len(db.history.head().Runs) >= db.Sizes.MaxRuns && db.merger.running.Locked {
		db.loop.WaitUnlocked(&db.merger.running)
	}
	b := f.batch
	f.batch, f.writing = nil, b
	err := f.write(b, in)
	if errors.Is(err, errOvertaken) && in == nil {
		err = f.write(b, nil)
	}
	f.writing = nil
	if b != nil {
		b.done, b.err = true, err
	}
	// What has just been covered is kept for a power cut, but only while there is room.
	for covers := db.history.head().Covers; db.log.Bytes > db.Sizes.Log/2 && db.log.Has(covers) && db.log.Trim(covers, trimAtOnce) == nil; {
		db.pause()
	}
	return err
}

const trimAtOnce = 64

func (f *flusher) write(b *batch, in *ingest) error {
	db, h := f.db, &f.db.history
	if h.cleared {
		if err := h.prepare(); err != nil {
			return err
		}
	}
	if b == nil && in == nil && !f.dirty() {
		db.loop.Lock(&h.writing)
		defer db.loop.Unlock(&h.writing)
		return h.confirm()
	}
	out, flushed, covers, applied := db.newOutput(), db.mem, db.log.Last, db.hints.applied
	mems, runs := []*memtable{flushed}, []table.Run(nil)
	if b != nil {
		mems = []*memtable{b.mem, flushed}
	}
	if in != nil {
		out.era, runs = in.era, in.runs
	}
	v := db.view(nil, mems...)
	built, err := (&builder{out: out, oldest: len(h.head().Runs) == 0, cacheBytes: db.Sizes.Cache / 4}).finish(v)
	if err == nil {
		err = h.commit(out.era, func(m *manifest.Manifest) {
			m.Covers, m.Hints, m.Runs = covers, applied, append(append(slices.Clip(runs), built...), m.Runs...)
			if b != nil || in != nil {
				m.Unlogged = m.Number
			}
		})
	}
	if err == nil {
		db.mem = db.mem.without(flushed)
	}
	v.close()
	return out.end(err)
}
