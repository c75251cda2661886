package engine

import (
	"errors"
	"slices"
	"strconv"

	"kvwasm/kvcore/engine/blob"
	"kvwasm/kvcore/engine/manifest"
	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/vfs"
)

// How the engine finds out that files never reached the disk, or have been taken away.
// A flipped bit is neither. It costs one entry, and is no reason to give up a whole manifest.

var errTorn = errors.New("a file is torn")

// checkFiles fails with errTorn if any file of some runs is. It skips those of the settled runs, and adds to those known to be whole.
func (db *DB) checkFiles(runs, settled []table.Run, whole map[vfs.ID]bool) error {
	same := func(a table.Run, among []table.Run) bool {
		return slices.ContainsFunc(among, func(b table.Run) bool {
			return slices.EqualFunc(a, b, func(x, y table.Ref) bool { return x.ID == y.ID })
		})
	}
	for _, run := range settled {
		if !same(run, runs) {
			if err := db.addNamed(run, whole, true); err != nil {
				return err
			}
		}
	}
	for _, run := range runs {
		if !same(run, settled) {
			if err := db.reader.tables(run, func(ref *table.Ref) error { return db.checkTable(ref, whole) }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (db *DB) checkTable(ref *table.Ref, whole map[vfs.ID]bool) error {
	if whole[ref.ID] {
		return nil
	}
	f, err := db.reader.open(ref, true)
	if err != nil {
		return err
	} else if f.condition >= torn {
		return errTorn
	}
	var e table.Entry
	var values *file
	for i := 0; ref.ValueFiles > 0 && i < f.table.Len(); i++ {
		f.table.Read(&e, i)
		if e.Place.Table == 0 {
			continue
		}
		if _, err := db.reader.value(&e, &values, false); err != nil {
			return err
		} else if values.condition >= torn {
			return errTorn
		}
	}
	// A full disk may have freed one. A power cut would have left its name, as it has left the manifest's, which came later.
	for _, b := range ref.Blobs {
		if err := db.checkBlob(b, whole, true); err != nil {
			return err
		}
	}
	whole[ref.ID] = true
	return nil
}

// checkBlob fails with errTorn if a part is torn or, unless mayBeFreed is set, absent.
func (db *DB) checkBlob(b blob.Blob, whole map[vfs.ID]bool, mayBeFreed bool) error {
	if whole[b.ID] {
		return nil
	}
	err := db.loop.Each(b.Parts(), filesAtOnce, func(part int) error {
		_, found, err := db.reader.part(b, part)
		if found == torn || found == absent && !mayBeFreed {
			return errTorn
		}
		return err
	})
	whole[b.ID] = err == nil
	return err
}

// confirm makes sure that the head is still among the files. If those have been removed or
// replaced under the running app, the namespace becomes what is left of them, plus the memtable.
func (h *history) confirm() error {
	db, era := h.db, h.era
	if h.head().Number == 0 {
		return nil
	}
	files, err := db.disk.ListFolder("")
	if err != nil || era != h.era {
		return err
	}
	names, _ := manifest.Names(files)
	if slices.Contains(names, h.head().Name) {
		h.note(names)
		return nil
	}

	db.reader.cache = cache{}
	r := &recovery{names: names, kept: []kept{{h.head(), longAgo}}, earlier: h.earlier}
	lost := db.checkFiles(h.head().Runs, nil, map[vfs.ID]bool{})
	err = lost
	if errors.Is(lost, errTorn) {
		r, err = db.recover(files, true)
	} else if lost == nil && era == h.era {
		err = db.disk.write(h.head().Path(), h.head().Encode()) // Nothing else has gone.
	}
	if err == nil {
		err = db.markTornPuts()
	}
	if err != nil || era != h.era {
		return err
	}
	// Streams and uploads go by the origin, and this is no clear.
	head := *r.kept[len(r.kept)-1].Manifest
	head.Origin = h.head().Origin
	r.kept[len(r.kept)-1].Manifest = &head
	h.adopt(r)
	if lost != nil {
		db.reportLoss(", but for the "+strconv.Itoa(len(db.mem.entries))+" key(s) that were still in memory", 0)
	}
	// If it has gone back to an earlier format, that lies beneath the memtable.
	if r.mem != nil && len(r.mem.entries) > 0 {
		for _, e := range db.mem.entries {
			r.mem = r.mem.with(e)
		}
		db.mem = r.mem
	}
	h.outdated = true
	db.flusher.chore.after(0)
	return errOvertaken
}

// markTornPuts marks the large values in the memtable whose files have gone.
func (db *DB) markTornPuts() error {
	v := db.view(nil, db.mem)
	defer v.close()
	for _, e := range v.mems[0].entries {
		if e.Blob == 0 {
			continue
		}
		err := db.checkBlob(e.AsBlob(), map[vfs.ID]bool{}, false)
		if i, found := db.mem.search(e.Key); errors.Is(err, errTorn) && found && db.mem.entries[i] == e {
			v.report(e.AsBlob().Path(0), torn)
			db.mem = db.mem.with(&table.Entry{Kind: table.Damaged, Key: e.Key, Metadata: e.Metadata, Expiration: e.Expiration})
		} else if err != nil && !errors.Is(err, errTorn) {
			return err
		}
	}
	return nil
}
