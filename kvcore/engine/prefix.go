package engine

import (
	"bytes"

	"kvwasm/kvcore/engine/table"
)

// clearedAtOnce is how many keys are found, and then deleted, at a time.
const clearedAtOnce = 1000

// ClearPrefix deletes each key that starts with a prefix, and flushes. Later calls on those keys wait for the deletes.
func (db *DB) ClearPrefix(prefix []byte, done func(error)) {
	c := &call{lane: wideLane, touches: func(key []byte) bool { return bytes.HasPrefix(key, prefix) }}
	c.run = func(err error) {
		if err == nil {
			db.order.awaitTurn(c)
			err = db.writeFailed(db.deleteRange(prefix, AfterPrefix(prefix)))
			db.order.endTurn(c)
		}
		if err == nil {
			err = db.flusher.chore.ended(db.flusher.flush(nil))
		}
		done(err)
	}
	db.submit(c)
}

func (db *DB) deleteRange(from, to []byte) error {
	all, damaged := &table.Entry{Kind: table.Delete, Key: from, Until: to}, false
	for more := true; more; {
		var found []*table.Entry
		v := db.now()
		err := v.Scan(from, to, func(item *Item) (bool, error) {
			damaged = damaged || item.Until != nil
			if item.Until == nil {
				found = append(found, &table.Entry{Kind: table.Delete, Key: bytes.Clone(item.Key)})
			}
			return len(found) < clearedAtOnce, nil
		})
		v.close()
		if err == nil {
			err = db.loop.Each(len(found), laneWidths[writeLane], func(i int) error {
				db.pause()
				return db.store(&Write{Entry: *found[i]})
			})
		}
		if err != nil {
			return err
		}
		more = len(found) == clearedAtOnce
		if more {
			from = found[len(found)-1].End()
		}
	}
	if !damaged {
		return nil
	}
	// The keys in a damaged range have no names to delete them by.
	out := db.newOutput()
	runs, err := (&builder{out: out}).finish(&View{db: db, mems: []*memtable{{entries: []*table.Entry{all}}}})
	if err == nil {
		err = db.flusher.flush(&ingest{runs, out.era})
	}
	return out.end(err)
}
