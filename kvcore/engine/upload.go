package engine

import (
	"errors"
	"io"

	"kvwasm/kvcore/engine/blob"
	"kvwasm/kvcore/engine/task"
	"kvwasm/kvcore/engine/vfs"
)

// An Upload is a put whose value comes as a stream. It holds up no other
// call, and takes its place when the stream ends. A clear before that refuses it.
type Upload struct {
	db   *DB
	blob blob.Blob
	// What they were when it began.
	origin uint64
	tenure int

	writing int
	written task.Signal
	err     error
}

// Upload starts one. It must end in [Upload.Commit] or [Upload.Abort].
func (db *DB) Upload() *Upload {
	u := &Upload{db: db, blob: blob.Blob{ID: db.sweeper.holdNew()}}
	db.submit(&call{lane: freeLane, run: func(err error) {
		u.origin, u.tenure, u.err = db.history.head().Origin, db.owner.tenure, err
	}})
	return u
}

// fail returns the upload's first error, which err is if there has been none.
func (u *Upload) fail(err error) error {
	if u.err == nil {
		u.err = u.db.writeFailed(err)
	}
	if u.err == nil && u.origin != u.db.history.head().Origin {
		u.err = errCleared
	}
	return u.err
}

// Add writes the next piece of a value that is too long for one. All but the last have blob.PartBytes.
func (u *Upload) Add(size int, piece io.Reader, done func(error)) {
	part := u.blob.Parts()
	u.blob.Size += size
	u.writing++
	u.db.submit(&call{lane: largeLane, run: func(err error) {
		if u.fail(err) == nil {
			out := u.db.newOutput()
			if err = out.writePart(u.blob, part, size, piece); err == nil {
				err = out.waitFor(0)
			}
		}
		u.writing--
		u.db.loop.Notify(&u.written)
		done(u.fail(err))
	}})
}

func (u *Upload) wait() {
	for u.writing > 0 {
		u.db.loop.Wait(&u.written)
	}
}

var errSwept = errors.New("another tab has removed the part of the stream that had been written")

// Commit stores the entry. Its value is what has been added or, if nothing has, the write's own.
func (u *Upload) Commit(w *Write, done func(error)) {
	if u.blob.Size > 0 {
		w.Entry.Blob, w.Entry.Size = u.blob.ID, u.blob.Size
	}
	u.db.submit(u.db.writeCall(w, func() error {
		// Other owners are told to leave its files alone, but only a message tells them.
		u.wait()
		if u.fail(nil) == nil && u.tenure != u.db.owner.tenure {
			err := u.db.checkBlob(u.blob, map[vfs.ID]bool{}, false)
			if errors.Is(err, errTorn) {
				err = errSwept
			}
			return u.fail(err)
		}
		return u.err
	}, func(err error) {
		u.db.sweeper.release(u.blob.ID)
		done(err)
	}))
}

// Abort gives the upload up.
func (u *Upload) Abort() {
	u.db.loop.Go(func() {
		u.wait()
		u.db.sweeper.release(u.blob.ID)
	})
	u.db.run()
}
