package engine

import (
	"bytes"

	"kvwasm/kvcore/engine/table"
)

// A cursor goes through one memtable or run. It stands on an entry, or before a table that it has not read.
type cursor struct {
	Item        // the entry; before a table, only its Key is set
	age  int    // 0 for the newest source
	done bool   // it is past the end
	from []byte // holds the Key of a range that has been cut short

	entries []*table.Entry // the rest of a memtable
	refs    table.Run      // the rest of a run
	table   *table.Table   // nil before a table
	next    int            // in that table
}

// before returns the table that the cursor stands before, if it does.
func (c *cursor) before() *table.Ref {
	if c.table != nil || len(c.refs) == 0 {
		return nil
	}
	return &c.refs[0]
}

// step goes on to the next entry, or to before the next table.
func (c *cursor) step() {
	switch {
	case len(c.entries) > 0:
		c.Entry, c.entries = *c.entries[0], c.entries[1:]
	case c.table != nil && c.next < c.table.Len():
		c.table.Read(&c.Entry, c.next)
		c.next++
	case len(c.refs) > 0:
		c.table, c.Key = nil, c.refs[0].First
	default:
		c.table, c.done = nil, true
	}
}

// enter reads the table that the cursor stands before, and goes to its first entry that could reach from.
func (c *cursor) enter(from []byte, keep bool) error {
	f, err := c.view.open(&c.refs[0], keep)
	if err != nil {
		return err
	}
	c.refs = c.refs[1:]
	if f.index != nil {
		c.refs = append(f.index[:len(f.index):len(f.index)], c.refs...)
	} else {
		at, _ := search(f.table.Len(), from, f.table.Key)
		c.table, c.next = f.table, max(0, at-1)
	}
	c.step()
	return nil
}

// seek passes over all that is before a key.
func (c *cursor) seek(key []byte, keep bool) error {
	for !c.done && bytes.Compare(c.Key, key) < 0 {
		switch ref := c.before(); {
		case ref == nil && bytes.Compare(key, c.Until) < 0:
			c.from = append(c.from[:0], key...)
			c.Key = c.from
		case ref == nil:
			c.step()
		case bytes.Compare(ref.End, key) <= 0:
			c.refs = c.refs[firstEndingAfter(c.refs, key):]
			c.step()
		default:
			if err := c.enter(key, keep); err != nil {
				return err
			}
		}
	}
	return nil
}
