package engine

import (
	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/vfs"
)

// A fileKey names a table, an index, or with a part above 0 a value file.
type fileKey struct {
	id   vfs.ID
	part int32
}

// A file is one that has been read. Files never change, so it never goes stale.
type file struct {
	fileKey
	table  *table.Table
	index  table.Run
	values []byte // each is checked when it is used
	bytes  int

	condition condition
}

// A cache keeps the files that were used lately, in two generations. When the young one
// has half of the budget the old one goes, but for what has been used meanwhile.
type cache struct {
	young, old map[fileKey]*file
	bytes      int
}

func (c *cache) get(key fileKey, budget int) *file {
	f := c.young[key]
	if f == nil {
		f = c.old[key]
		if f != nil {
			c.add(f, budget)
		}
	}
	return f
}

func (c *cache) add(f *file, budget int) {
	const overhead = 256
	c.bytes += f.bytes + overhead
	if c.young == nil || c.bytes > budget/2 {
		c.young, c.old, c.bytes = map[fileKey]*file{}, c.young, f.bytes+overhead
	}
	c.young[f.fileKey] = f
}
