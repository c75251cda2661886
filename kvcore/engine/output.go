package engine

import (
	"io"

	"kvwasm/kvcore/engine/blob"
	"kvwasm/kvcore/engine/task"
	"kvwasm/kvcore/engine/vfs"
)

// An output is the new files of one flush, merge, import or put. It writes several
// at a time, and keeps the sweep from them until something else names them.
type output struct {
	db  *DB
	era int
	ids []vfs.ID

	running int
	ended   task.Signal
	err     error // the first
}

func (db *DB) newOutput() *output { return &output{db: db, era: db.history.era} }

func (o *output) newID() vfs.ID {
	id := o.db.sweeper.holdNew()
	o.ids = append(o.ids, id)
	return id
}

// write starts on a file. It returns the error of any earlier one.
func (o *output) write(id vfs.ID, path string, content []byte) error {
	db := o.db
	if o.waitFor(filesAtOnce-1) != nil {
		return o.err
	}
	if o.fail(db.history.prepare()) != nil {
		return o.err
	}
	o.running++
	db.loop.Go(func() {
		err := db.sweeper.makingRoom(func() error {
			if o.era != db.history.era {
				return errOvertaken
			}
			db.sweeper.note(path, id)
			return db.disk.write(path, content)
		})
		o.running--
		_ = o.fail(err) // The next write or wait returns it.
		db.loop.Notify(&o.ended)
	})
	return nil
}

// fail returns the first error, which err is if there has been none.
func (o *output) fail(err error) error {
	if o.err == nil {
		o.err = err
	}
	return o.err
}

// waitFor waits until no more than so many files are being written.
func (o *output) waitFor(running int) error {
	for o.running > running {
		o.db.loop.Wait(&o.ended)
	}
	return o.err
}

// writeBlob starts on the files of a large value.
func (o *output) writeBlob(size int, value io.Reader) (id vfs.ID, err error) {
	b := blob.Blob{ID: o.newID(), Size: size}
	for part := 0; err == nil && part < b.Parts(); part++ {
		err = o.writePart(b, part, b.PartSize(part), value)
	}
	return b.ID, err
}

func (o *output) writePart(b blob.Blob, part, size int, value io.Reader) error {
	if o.waitFor(filesAtOnce-1) != nil {
		return o.err
	}
	piece := make([]byte, size, size+blob.TrailerBytes)
	if _, err := io.ReadFull(value, piece); err != nil {
		return err
	}
	err := o.write(b.ID, b.Path(part), b.Seal(part, piece))
	o.db.pause()
	return err
}

// end lets go of the files. After a failure they are removed at once, as the disk may be full.
func (o *output) end(failure error) error {
	_ = o.waitFor(0) // If that matters, it is the failure.
	for _, id := range o.ids {
		o.db.sweeper.release(id)
	}
	if failure != nil && len(o.ids) > 0 {
		_ = o.db.sweeper.sweep(false) // The next sweep tries again.
	}
	return failure
}
