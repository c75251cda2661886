package engine

import (
	"bytes"
	"slices"

	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/kverr"
)

// A View is the namespace at one moment. Its files stay until it is closed. Its methods may wait.
type View struct {
	db  *DB
	era int
	// ofCall says that an app's call is reading it, which a clear lets finish.
	ofCall bool
	mems   []*memtable // these, and then the runs, are newest first
	runs   []table.Run
}

func (db *DB) view(runs []table.Run, mems ...*memtable) *View {
	v := &View{db: db, era: db.history.era, mems: mems, runs: runs}
	for _, m := range mems {
		m.readers++
	}
	db.views = append(db.views, v)
	return v
}

// now returns a view of the whole namespace.
func (db *DB) now() *View { return db.view(db.history.head().Runs, db.mem) }

func (v *View) close() {
	for _, m := range v.mems {
		m.readers--
	}
	v.db.views = withoutOne(v.db.views, v)
}

// withoutOne removes an element that is there, from a list whose order does not matter.
func withoutOne[T comparable](list []T, element T) []T {
	last := len(list) - 1
	list[slices.Index(list, element)] = list[last]
	clear(list[last:])
	return list[:last]
}

// Get calls read with a view, after the earlier calls on some keys. It has none if there is an error.
func (db *DB) Get(keys [][]byte, read func(*View, error)) {
	db.read(&call{lane: readLane, keys: keys}, read)
}

// Read calls read with a view, after all earlier calls. It has none if there is an error.
func (db *DB) Read(read func(*View, error)) { db.read(&call{lane: wideLane}, read) }

func (db *DB) read(c *call, read func(*View, error)) {
	c.run = func(err error) {
		if err != nil {
			read(nil, err)
			return
		}
		db.order.awaitTurn(c)
		v := db.now()
		v.ofCall = true
		db.order.endTurn(c)
		read(v, nil)
		v.close()
	}
	db.submit(c)
}

// Find returns a key's newest entry, or nil if it has none or that is a tombstone.
func (v *View) Find(key []byte) (*Item, error) {
	item := &Item{view: v}
	found, err := v.find(key, &item.Entry)
	if err != nil || !found || item.Kind == table.Delete {
		return nil, err
	}
	return item, nil
}

func (v *View) find(key []byte, e *table.Entry) (bool, error) {
	for _, m := range v.mems {
		if i, found := m.search(key); found {
			*e = *m.entries[i]
			return true, nil
		}
	}
	for _, run := range v.runs {
		if found, err := v.findIn(run, key, e); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

func (v *View) findIn(run table.Run, key []byte, e *table.Entry) (bool, error) {
	i := firstEndingAfter(run, key)
	if i == len(run) || bytes.Compare(key, run[i].First) < 0 {
		return false, nil
	}
	f, err := v.open(&run[i], true)
	switch {
	case err != nil:
		return false, err
	case f.index != nil:
		return v.findIn(f.index, key, e)
	}
	at, found := search(f.table.Len(), key, f.table.Key)
	if found {
		f.table.Read(e, at)
	} else if at > 0 {
		f.table.Read(e, at-1)
		found = bytes.Compare(key, e.Until) < 0
	}
	return found, nil
}

func (v *View) open(ref *table.Ref, keep bool) (*file, error) {
	f, err := v.db.reader.open(ref, keep)
	if err == nil && f.condition != sound {
		v.report(ref.Path(), f.condition)
	}
	return f, err
}

// report tells of a file that is not sound, unless a clear has removed it since the view was taken.
func (v *View) report(path string, found condition) {
	if v.era != v.db.history.era {
		return
	}
	v.db.disk.Report(kverr.New(kverr.BackupDamaged, "the file "+vfs.Folder(v.db.Prefix)+"/"+path+
		" is missing or damaged; the keys that it has lost reject until they are put or deleted"))
	if found >= torn {
		v.db.flusher.chore.after(0) // That finds out whether the manifest has gone too.
	}
}

// firstEndingAfter returns the first table that could have key, or any later one.
func firstEndingAfter(run table.Run, key []byte) int {
	i, exact := search(len(run), key, func(i int) []byte { return run[i].End })
	if exact {
		i++
	}
	return i
}

// FindAll is Find for several keys at once.
func (v *View) FindAll(keys [][]byte) ([]*Item, error) {
	items := make([]*Item, len(keys))
	return items, v.db.loop.Each(len(keys), filesAtOnce, func(i int) (err error) {
		items[i], err = v.Find(keys[i])
		return err
	})
}

// Scan visits the entries from one key to just before another, but for tombstones,
// until visit returns false. An item lasts only for its visit.
func (v *View) Scan(from, to []byte, visit func(*Item) (bool, error)) error {
	w := walk{view: v, to: to, keep: true}
	return w.run(from, func(item *Item) (bool, error) {
		if item.Kind == table.Delete {
			return true, nil
		}
		return visit(item)
	})
}
