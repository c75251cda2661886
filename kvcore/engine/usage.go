package engine

import "kvwasm/kvcore/engine/table"

// Usage is how much some keys hold.
type Usage struct {
	Keys, ValueBytes int
	LargeBytes       int // the part of ValueBytes that is in large values
}

// Count adds the keys from one to just before another, but for those that have expired by a
// second. It reads only the tables that overlap another, or have an entry that has expired.
func (v *View) Count(u *Usage, from, to []byte, now int64) error {
	w := walk{view: v, to: to, whole: func(ref *table.Ref) (bool, error) {
		if ref.ExpiresBy(now) {
			return false, nil
		}
		u.Keys, u.ValueBytes = u.Keys+ref.Keys, u.ValueBytes+ref.ValueBytes
		for _, b := range ref.Blobs {
			u.LargeBytes += b.Size
		}
		return true, nil
	}}
	return w.run(from, func(item *Item) (bool, error) {
		if item.LiveAt(now) {
			u.Keys, u.ValueBytes = u.Keys+1, u.ValueBytes+item.Size
			if item.Blob != 0 || item.Size > v.db.Sizes.Large {
				u.LargeBytes += item.Size
			}
		}
		return true, nil
	})
}

// LogBytes returns the size of the namespace's log.
func (db *DB) LogBytes() int { return db.log.Bytes }
