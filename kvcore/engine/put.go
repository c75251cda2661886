package engine

import (
	"io"

	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/wal"
	"kvwasm/kvcore/kverr"
)

// A Write is a put or a delete.
type Write struct {
	// Entry has the Kind, Key, Metadata and Size.
	Entry table.Entry
	// Value is not read until the write has its turn, or its page is unloaded.
	Value io.Reader
	// Expiry, unless it is nil, gives the expiration just before the entry is stored. An error refuses the write.
	Expiry interface{ Expiration() (int64, error) }

	hint       wal.Position // of its copy, if it has left one
	handedOver bool         // another page has applied that
}

// Write stores an entry after the earlier calls on its key.
func (db *DB) Write(w *Write, done func(error)) {
	c := db.writeCall(w, nil, done)
	c.write = w
	db.submit(c)
}

// writeCall returns a call that begins with first, unless that is nil.
func (db *DB) writeCall(w *Write, first func() error, done func(error)) *call {
	c := &call{lane: writeLane, keys: [][]byte{w.Entry.Key}}
	if w.Entry.Size > db.Sizes.Large {
		c.lane = largeLane
	}
	c.run = func(err error) {
		if err == nil && first != nil {
			err = first()
		}
		if err == nil && !w.handedOver {
			err = db.writeFailed(db.put(w))
		}
		if err == nil {
			db.unloader.stored(w)
		}
		done(err)
	}
	return c
}

func (db *DB) writeFailed(cause error) error {
	return db.failed(kverr.FileWrite, "write (is the disk full?) to", cause)
}

func (db *DB) put(w *Write) error {
	if w.Entry.Size <= db.Sizes.Large || w.Entry.Blob != 0 {
		if err := w.readValue(nil); err != nil {
			return err
		}
		return db.store(w)
	}
	out := db.newOutput()
	err := w.readValue(out)
	if err == nil {
		err = out.waitFor(0)
	}
	if err == nil {
		err = db.store(w)
	}
	return out.end(err)
}

// readValue brings the value into the entry or, if it is large, starts to write it to out.
func (w *Write) readValue(out *output) (err error) {
	switch e := &w.Entry; {
	case e.Size == 0 || e.Blob != 0 || e.Value != nil:
	case out != nil && e.Size > out.db.Sizes.Large:
		e.Blob, err = out.writeBlob(e.Size, w.Value)
	default:
		value := make([]byte, e.Size)
		if _, err = io.ReadFull(w.Value, value); err == nil {
			e.Value = value
		}
	}
	return err
}

func (w *Write) setExpiration() (err error) {
	if w.Expiry != nil {
		w.Entry.Expiration, err = w.Expiry.Expiration()
	}
	return err
}

// store commits an entry whose value is in place: by the log if that has room, and else by a manifest.
func (db *DB) store(w *Write) error {
	e := &w.Entry
	if db.log.Bytes > db.Sizes.Log {
		db.loop.WaitUnlocked(&db.flusher.running) // That flush will make room.
	}
	if err := w.setExpiration(); err != nil {
		return err
	}
	if db.append(e) {
		db.mem = db.mem.with(e)
		db.planFlush()
	} else if err := db.flusher.commit(e); err != nil {
		return err
	}
	db.Page.Changed(e.Key, e.Kind == table.Delete)
	return nil
}

// append reports whether the log took the entry. The items that the files cover make way for it.
func (db *DB) append(e *table.Entry) bool {
	for head := db.history.head(); ; {
		if db.log.Bytes <= db.Sizes.Log && db.log.Append(e, head.Unlogged) == nil {
			return true
		}
		if !db.log.Has(head.Covers) || db.log.Trim(head.Covers, trimAtOnce) != nil {
			// While flushes fail, deletes may go past the share, as they are the way out of a full disk.
			return e.Kind == table.Delete && db.flusher.chore.retryMs > 0 && db.log.Bytes <= 2*db.Sizes.Log && db.log.Append(e, head.Unlogged) == nil
		}
	}
}

func (db *DB) planFlush() {
	if db.owner.hidden || db.log.Bytes > db.Sizes.Log*3/4 {
		db.flusher.chore.after(0)
	} else {
		db.flusher.chore.after(flushMs)
	}
}
