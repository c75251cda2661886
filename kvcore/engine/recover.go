package engine

import (
	"errors"
	"slices"

	"kvwasm/kvcore/engine/manifest"
	"kvwasm/kvcore/engine/migrate"
	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/kverr"
)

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
	h.fellBack = r.fellBack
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
	whole := map[vfs.ID]bool{}
	for _, id := range r.earlier.blobs {
		whole[id] = true
	}
	for check && len(r.kept) > 1 {
		err := db.checkFiles(r.kept[len(r.kept)-1].Runs, r.kept[0].Runs, whole)
		if err == nil {
			break
		} else if !errors.Is(err, errTorn) {
			return nil, err
		}
		r.kept, r.fellBack = r.kept[:len(r.kept)-1], true
	}
	if len(r.kept) > 1 {
		r.mem = &memtable{}
	}
	return r, nil
}

// readManifest returns nil if it is damaged.
func (db *DB) readManifest(name manifest.Name) (*manifest.Manifest, error) {
	if name.Empty {
		return manifest.Empty(name), nil
	}
	data, err := db.disk.ReadFile(name.Path())
	if err != nil {
		return nil, err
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
		r.mem = r.mem.with(e)
		if e.Blob != 0 {
			r.earlier.blobs = append(r.earlier.blobs, e.Blob)
		}
	})
	r.fellBack = r.fellBack || len(r.kept) == 0 && !r.earlier.found && slices.Contains(files, vfs.Tables)
	r.earlier.left = r.earlier.found
	if r.earlier.found || len(r.kept) == 0 {
		r.kept = append([]kept{nothing}, r.kept...)
	}
	return err
}
