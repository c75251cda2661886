package engine

import (
	"bytes"

	"kvwasm/kvcore/engine/manifest"
	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/wire"
)

// A builder writes what a walk visits as one run. It is how every table is made.
type builder struct {
	out *output
	// oldest says that no run is older, so that a tombstone has nothing to hide.
	oldest bool
	// wanted, unless it is nil, may leave an entry out, or stop the work with an error.
	wanted func(*Item) (bool, error)
	// reuse says which tables that nothing touches need not be read.
	reuse reuse
	// from is the first key. If enough, unless it is nil, ends the work early, it becomes the first that is left.
	from   []byte
	enough func() bool
	// cacheBytes is how much of what it writes is still to go into the cache.
	cacheBytes int

	now     int64
	tables  table.Run
	pending []table.Entry
	weight  int
	arena   []byte // holds copies for pending, which would otherwise keep many files in memory
}

type reuse uint8

const (
	reuseNone reuse = iota
	reuseTidy       // those that have nothing to drop, and would leave no small table beside another
	reuseAll
)

// build returns the tables once they have been written. There are none if no entry was left.
func (b *builder) build(v *View) (table.Run, error) {
	w := walk{view: v, to: lastKey}
	b.now = b.out.db.carefulNow()
	if b.reuse != reuseNone {
		w.whole = func(ref *table.Ref) (bool, error) { return b.take(ref, &w) }
	}
	err := w.run(b.from, func(item *Item) (bool, error) {
		if b.enough != nil && b.enough() {
			b.from = bytes.Clone(item.Key)
			return false, nil
		}
		return true, b.add(item)
	})
	if err == nil {
		err = b.cut(b.weight)
	}
	if err == nil {
		err = b.out.waitFor(0)
	}
	return b.tables, err
}

// take reports whether it has reused a table.
func (b *builder) take(ref *table.Ref, w *walk) (bool, error) {
	small := b.out.db.Sizes.Table / 2
	last := len(w.cursors) == 1 && len(w.cursors[0].refs) == 1
	garbage := ref.ExpiresBy(b.now) || ref.Deletes && b.oldest
	fragment := b.weight > 0 && b.weight < small || ref.Weight() < small && !last
	if b.reuse == reuseTidy && (garbage || fragment) {
		return false, nil
	}
	err := b.cut(b.weight)
	b.tables = append(b.tables, *ref)
	return true, err
}

func (b *builder) add(item *Item) error {
	if b.wanted != nil {
		if wanted, err := b.wanted(item); !wanted {
			return err
		}
	}
	if item.ExpiredAt(b.now) {
		item.Entry = table.Entry{Kind: table.Delete, Key: item.Key} // It must go on hiding what is older.
	}
	if item.Kind == table.Delete && b.oldest {
		return nil
	}
	if err := item.load(); err != nil {
		return err
	}
	e, sizes := item.Entry, &b.out.db.Sizes
	if len(e.Value) > sizes.Large { // It comes from an earlier format.
		var err error
		if e.Blob, err = b.out.writeBlob(e.Size, bytes.NewReader(e.Value)); err != nil {
			return err
		}
		e.Value = nil
	}
	e.Key, e.Until, e.Metadata, e.Value = b.copy(e.Key), b.copy(e.Until), b.copy(e.Metadata), b.copy(e.Value)
	// Half is held back, so that the last table of a stretch is not a small one.
	b.pending, b.weight = append(b.pending, e), b.weight+e.Weight()
	if b.weight >= sizes.Table*3/2 {
		return b.cut(b.weight / 2)
	}
	return nil
}

func (b *builder) copy(p []byte) []byte {
	if p == nil {
		return nil
	}
	if len(p) > cap(b.arena)-len(b.arena) {
		b.arena = make([]byte, 0, max(len(p), min(2*cap(b.arena)+512, 64<<10)))
	}
	b.arena = append(b.arena, p...)
	return b.arena[len(b.arena)-len(p):]
}

// cut writes the first pending entries, up to a weight, as a table.
func (b *builder) cut(weight int) error {
	count := 0
	for rest := b.weight - weight; b.weight > rest; count++ {
		b.weight -= b.pending[count].Weight()
	}
	if count == 0 {
		return nil
	}
	db := b.out.db
	ref, keys, values := table.Encode(b.out.newID(), b.pending[:count])
	b.tables, b.pending = append(b.tables, ref), b.pending[:copy(b.pending, b.pending[count:])]
	// What has just been put is the likeliest to be read.
	b.cacheBytes -= ref.KeyBytes + ref.ApartBytes
	if b.cacheBytes >= 0 {
		db.reader.cache.add(&file{fileKey: fileKey{id: ref.ID}, table: table.Decode(&ref, keys), bytes: cap(keys)}, db.Sizes.Cache)
		for i, data := range values {
			db.reader.cache.add(&file{fileKey: fileKey{ref.ID, int32(i + 1)}, values: data, bytes: cap(data)}, db.Sizes.Cache)
		}
	}
	err := b.out.write(ref.ID, ref.Path(), keys)
	for i := 0; err == nil && i < len(values); i++ {
		err = b.out.write(ref.ID, ref.ValuePath(i), values[i])
	}
	db.pause()
	return err
}

// finish is build for a run that a manifest is to name.
func (b *builder) finish(v *View) ([]table.Run, error) {
	if _, err := b.build(v); err != nil {
		return nil, err
	}
	return b.list()
}

// list returns what has been built as a run, unless that is nothing. A long one is listed in indexes, so that manifests stay small.
func (b *builder) list() (_ []table.Run, err error) {
	tables := b.tables
	if len(tables) == 0 {
		return nil, nil
	}
	var indexes table.Run
	var listed wire.Writer
	limit, first := b.out.db.Sizes.Index, 0
	for i := range tables {
		tables[i : i+1].Encode(&listed)
		last := i == len(tables)-1
		if last && first == 0 && len(listed) <= limit/16 {
			return []table.Run{tables}, nil
		}
		if err == nil && (last || len(listed) >= limit) {
			index := tables[first : i+1].Summary()
			index.ID, index.Index = b.out.newID(), true
			err = b.out.write(index.ID, index.Path(), manifest.EncodeIndex(&index, tables[first:i+1]))
			indexes, first, listed = append(indexes, index), i+1, listed[:0]
		}
	}
	if err == nil {
		err = b.out.waitFor(0)
	}
	return []table.Run{indexes}, err
}
