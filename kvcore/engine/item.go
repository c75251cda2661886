package engine

import (
	"kvwasm/kvcore/engine/blob"
	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/kverr"
)

// An Item is an entry that a [View] has found. Its value can be read while that is open.
type Item struct {
	table.Entry
	view      *View
	passing   bool  // the cache is not to keep its value file
	valueFile *file // the last that was read, in which a run's next value is likely to be too
}

// Read gives the value to use, in order and in pieces that last until use returns.
// It fails with kverr.Damaged, or with use's or the files' error.
func (item *Item) Read(use func(piece []byte) error) error {
	if item.Blob != 0 {
		return item.readBlob(use)
	}
	if err := item.load(); err != nil {
		return err
	}
	if item.Kind == table.Damaged {
		return kverr.Damaged
	}
	return use(item.Value)
}

// load fills in the Value from its value file, or else makes the entry a Damaged one.
func (item *Item) load() error {
	if item.Place.Table == 0 {
		return nil
	}
	value, err := item.view.db.reader.value(&item.Entry, &item.valueFile, !item.passing)
	if err != nil {
		return err
	}
	if value == nil {
		item.view.report(item.Place.Path(), item.valueFile.condition)
		item.Kind, item.Size = table.Damaged, 0
	}
	item.Value, item.Place = value, table.Place{}
	return nil
}

// filesAtOnce is enough to keep the bridge and the disk busy, and few enough to bound the memory.
const filesAtOnce = 4

func (item *Item) readBlob(use func([]byte) error) error {
	db, b := item.view.db, item.AsBlob()
	var pieces [filesAtOnce][]byte
	for first := 0; first < b.Parts(); first += filesAtOnce {
		count := min(filesAtOnce, b.Parts()-first)
		err := db.loop.Each(count, count, func(i int) (err error) {
			var found condition
			pieces[i], found, err = db.reader.part(b, first+i)
			if found != sound {
				item.view.report(b.Path(first+i), found)
				return kverr.Damaged
			}
			return err
		})
		for i := 0; err == nil && i < count; i++ {
			db.pause()
			err = use(pieces[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A Stream is a large value that is read a part at a time, and outlasts its view.
// It needs no lock, as its files never change. They stay until it is closed or the namespace is cleared.
type Stream struct {
	db     *DB
	blob   blob.Blob
	origin uint64
	next   int
}

// Stream returns nil unless the value is a large one.
func (item *Item) Stream() *Stream {
	if item.Blob == 0 {
		return nil
	}
	db := item.view.db
	db.sweeper.hold(item.Blob)
	return &Stream{db: db, blob: item.AsBlob(), origin: db.history.head().Origin}
}

var (
	errCleared = kverr.New(kverr.Cleared, "the namespace was cleared while the stream was open")
	errRemoved = kverr.New(kverr.Cleared, "the value was removed, as by another tab's clear, while the stream was open")
)

// Next reads the next part, or fails as [Item.Read] does.
func (s *Stream) Next(done func(piece []byte, err error)) {
	s.db.loop.Go(func() {
		piece, found, err := s.db.reader.part(s.blob, s.next)
		s.next++
		switch {
		case s.db.history.head().Origin != s.origin:
			err = errCleared
		case found == absent && s.db.owner.state != owning:
			err = errRemoved
		case found != sound:
			err = kverr.Damaged
		}
		done(piece, err)
	})
	s.db.run()
}

// Close must be called once.
func (s *Stream) Close() { s.db.sweeper.release(s.blob.ID) }
