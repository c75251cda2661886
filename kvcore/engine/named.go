package engine

import (
	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/vfs"
)

// What a view or a run names, for the sweep and for the check after a power cut.

// addNamed adds the IDs of a view's files to a set. It leaves out its runs' large values unless blobs is set.
func (v *View) addNamed(set map[vfs.ID]bool, blobs bool) error {
	for _, m := range v.mems {
		for _, e := range m.entries {
			set[e.Blob] = true
		}
	}
	for _, run := range v.runs {
		if err := v.db.addNamed(run, set, blobs); err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) addNamed(run table.Run, set map[vfs.ID]bool, blobs bool) error {
	for i := range run {
		if set[run[i].ID] {
			continue // Most runs are in several manifests.
		}
		err := db.reader.tables(run[i:i+1], func(ref *table.Ref) error {
			set[ref.ID] = true
			for i := 0; blobs && i < len(ref.Blobs); i++ {
				set[ref.Blobs[i].ID] = true
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// addReachable adds the large values that a read of the view could give.
func (v *View) addReachable(set map[vfs.ID]bool) error {
	now := v.db.carefulNow()
	w := walk{view: v, to: lastKey, whole: func(ref *table.Ref) (bool, error) {
		if len(ref.Blobs) > 0 && ref.ExpiresBy(now) {
			return false, nil
		}
		for _, b := range ref.Blobs {
			set[b.ID] = true
		}
		return true, nil
	}}
	return w.run(nil, func(item *Item) (bool, error) {
		if !item.ExpiredAt(now) {
			set[item.Blob] = true
		}
		return true, nil
	})
}
