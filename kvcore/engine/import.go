package engine

import (
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"kvwasm/kvcore/engine/table"
)

// An Import is many puts that one manifest commits, so all of them or none.
type Import struct {
	Count     int
	Overwrite bool
	// Key returns the key of an entry, which lasts until the next call. The keys are asked for first.
	Key func(i int) []byte
	// Check comes next, and says when the entries may be asked for.
	Check func(done func(error))
	// Write returns an entry, or nil if it is to be left out. Of two with one key, the later wins.
	Write func(i int) *Write
}

// Import calls back with the number of keys that were kept as they were.
// Later calls wait for it if they use one of its keys.
func (db *DB) Import(im *Import, done func(skipped int, err error)) {
	filter := &keyFilter{make([]uint64, im.Count/3+1024)}
	c := &call{lane: wideLane, holdsBack: true, touches: filter.has}
	c.run = func(err error) {
		if err != nil {
			done(0, err)
			return
		}
		for n := range im.Count {
			filter.add(im.Key(n))
			if n%256 == 255 {
				db.pause()
			}
		}
		db.order.resume()
		db.await(func(resume func()) {
			im.Check(func(refused error) {
				err = refused
				resume()
			})
		})
		i := importer{db: db, Import: im, sorted: &memtable{}}
		if err == nil {
			db.order.awaitTurn(c)
			err = db.writeFailed(i.run())
		}
		done(i.skipped, err)
	}
	db.submit(c)
}

// A keyFilter is a Bloom filter. It is wrong about one other key in some hundreds.
type keyFilter struct{ words []uint64 }

func (f *keyFilter) place(key []byte) (word *uint64, mask uint64) {
	hash := xxhash.Sum64(key)
	i, _ := bits.Mul64(hash, uint64(len(f.words)))
	return &f.words[i], 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63)
}

func (f *keyFilter) add(key []byte) {
	word, mask := f.place(key)
	*word |= mask
}

func (f *keyFilter) has(key []byte) bool {
	word, mask := f.place(key)
	return *word&mask == mask
}

// An importer sorts as much as suits the memory into a run, and so on, and then merges those.
type importer struct {
	*Import
	db      *DB
	out     *output
	before  *View // the namespace without the import
	sorted  *memtable
	bytes   int
	runs    []table.Run // the newest first
	skipped int
}

func (i *importer) run() error {
	db := i.db
	i.out, i.before = db.newOutput(), db.now()
	var err error
	for n := 0; err == nil && n < i.Count; n++ {
		err = i.add(i.Write(n))
		if n%64 == 63 {
			db.pause()
		}
	}
	var runs []table.Run
	if err == nil {
		runs, err = i.merge()
	}
	i.before.close()
	if err == nil {
		err = i.out.waitFor(0)
	}
	if err == nil && runs != nil {
		err = db.flusher.flush(&ingest{runs, i.out.era})
	}
	if err == nil && db.watched() {
		v := db.view(runs)
		db.announce(v, false)
		v.close()
	}
	return i.out.end(err)
}

// entryBytes is about what an entry takes of the memory, besides its key, metadata and value.
const entryBytes = 200

func (i *importer) add(w *Write) error {
	if w == nil {
		return nil
	}
	e := &w.Entry
	if e.Size > i.db.Sizes.Large {
		// Other values are left out later, when they are in order and so quicker to look up.
		if wanted, err := i.wanted(&Item{Entry: *e}); !wanted {
			return err
		}
	}
	if err := w.readValue(i.out); err != nil {
		return err
	}
	i.sorted = i.sorted.with(e)
	i.bytes += entryBytes + len(e.Key) + len(e.Metadata) + len(e.Value)
	if i.bytes < i.db.Sizes.Import {
		return nil
	}
	run, err := (&builder{out: i.out}).build(&View{db: i.db, mems: []*memtable{i.sorted}})
	i.runs, i.sorted, i.bytes = append([]table.Run{run}, i.runs...), &memtable{}, 0
	return err
}

func (i *importer) merge() ([]table.Run, error) {
	b := builder{out: i.out, wanted: i.wanted, cacheBytes: i.db.Sizes.Cache / 4}
	if i.Overwrite {
		b.reuse = reuseTidy
	}
	return b.finish(&View{db: i.db, era: i.out.era, mems: []*memtable{i.sorted}, runs: i.runs})
}

func (i *importer) wanted(item *Item) (bool, error) {
	if i.Overwrite {
		return true, nil
	}
	old, err := i.before.Find(item.Key)
	if err != nil || old == nil || !old.LiveAt(i.db.seconds()) {
		return err == nil, err
	}
	i.skipped++
	return false, nil
}

// announce tells the watchers of each live key in a view, as far as that can be read.
func (db *DB) announce(v *View, deleted bool) {
	w, now := walk{view: v, to: lastKey}, db.seconds()
	_ = w.run(nil, func(item *Item) (bool, error) {
		if item.LiveAt(now) {
			db.Page.Changed(item.Key, deleted)
		}
		return true, nil
	})
}
