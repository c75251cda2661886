package kvcore

import (
	"bytes"
	"errors"

	"kvwasm/kvcore/engine"
	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
)

// A Found is a key's entry. Its value can be read until the function that was given it returns.
type Found struct {
	*engine.Item
	key []byte
}

// Read gives the value to use, in pieces.
func (f Found) Read(use func(piece []byte) error) error { return f.Explain(f.Item.Read(use)) }

// Explain names the key, if err says that the value is damaged.
func (f Found) Explain(err error) error {
	if errors.Is(err, kverr.Damaged) {
		return kverr.Unreadable(kverr.Damaged, f.key)
	}
	return err
}

// Get finds a key. Its Item is nil if it is missing.
func (d *Durable) Get(key *Text, options *GetOptions, done func(Found, error)) {
	located, err := d.checkGet(key, options)
	if err != nil {
		done(Found{}, err)
		return
	}
	storageKey := bytes.Clone(located.Joined())
	d.db.Get([][]byte{d.name(storageKey)}, func(v *engine.View, err error) {
		var item *engine.Item
		if err == nil {
			item, err = v.Find(d.name(storageKey))
		}
		done(d.found(item, storageKey), err)
	})
}

// found hides an item that has expired.
func (d *Durable) found(item *engine.Item, storageKey []byte) Found {
	if item == nil || item.Expiration != 0 && item.ExpiredAt(d.now()) {
		return Found{}
	}
	return Found{item, record.KeyOfName(nil, storageKey[len(d.ns.prefix):])}
}

// GetMany adds an entry for each of count keys, in order.
func (d *Durable) GetMany(count int, keyAt func(int) *Text, options *GetOptions, results Results, done func(error)) {
	if err := d.checkGetMany(count, keyAt, options); err != nil {
		done(err)
		return
	}
	keys := d.batch.Clone()
	d.db.Get(d.names(keys), d.with(done, func(v *view) error { return getMany(v, keys, &v.converter, results) }))
}

func (d *Durable) names(keys *record.Keys) [][]byte {
	names := make([][]byte, keys.Len())
	for i := range names {
		names[i] = d.name(keys.At(i))
	}
	return names
}

// List adds a page of keys, and gives the cursor of the next page if there is one.
func (d *Durable) List(options *ListOptions, results Results, done func(cursor []byte, err error)) {
	request, err := d.checkList(options)
	if err != nil {
		done(nil, err)
		return
	}
	var cursor []byte
	request.prefix = bytes.Clone(request.prefix)
	d.db.Read(d.with(func(err error) { done(cursor, err) }, func(v *view) (err error) {
		cursor, err = list(v, &request, results)
		return err
	}))
}

// Export adds every key under prefix. It reports those that are damaged, and goes on.
func (d *Durable) Export(prefix Text, results Results, done func(error)) {
	request, err := d.checkExport(prefix)
	if err != nil {
		done(err)
		return
	}
	request.prefix = bytes.Clone(request.prefix)
	d.db.Read(d.with(done, func(v *view) error { return exportAll(v, &request, &v.converter, results) }))
}

// ExportKey is Export for one key. It adds nothing if that is missing.
func (d *Durable) ExportKey(key *Text, results Results, done func(error)) {
	located, err := d.locate(key)
	if err != nil {
		done(err)
		return
	}
	located = located.Clone()
	d.db.Get(d.names(located), d.with(done, func(v *view) error { return exportKey(v, located, &v.converter, results) }))
}

// A view is the source of one call.
type view struct {
	*engine.View
	d         *Durable
	current   Found
	converter converter
}

func (d *Durable) with(done func(error), use func(*view) error) func(*engine.View, error) {
	return func(v *engine.View, err error) {
		if err == nil {
			err = use(&view{View: v, d: d})
		}
		done(err)
	}
}

func (v *view) visit(visit visitor) error {
	f := v.current
	if f.Item == nil {
		return visit(&Entry{Missing: true}, 0)
	}
	return visit(&Entry{Key: f.key, Metadata: f.Metadata, Expiration: f.Expiration}, f.Size)
}

func (v *view) lookup(keys *record.Keys, visit visitor) error {
	items, err := v.FindAll(v.d.names(keys))
	for i := 0; err == nil && i < len(items); i++ {
		v.current = v.d.found(items[i], keys.At(i))
		err = v.visit(visit)
	}
	return err
}

func (v *view) page(of *listRequest, visit visitor) (last []byte, _ error) {
	d, left, more := v.d, of.limit, false
	prefix, now := d.name(of.prefix), d.now()
	from, storageKey := prefix, bytes.Clone(d.db.Prefix)
	if of.after != nil {
		from = table.After(bytes.Clone(prefix), of.after)
	}
	err := v.Scan(from, engine.AfterPrefix(prefix), func(item *engine.Item) (bool, error) {
		if item.Until != nil {
			v.reportRange(item)
			return true, nil
		}
		storageKey = append(storageKey[:len(d.db.Prefix)], item.Key...)
		key := d.keyOf(storageKey)
		if key == nil || item.ExpiredAt(now) {
			return true, nil
		}
		more = left == 0
		if more {
			return false, nil
		}
		left--
		if len(key) < len(storageKey)-len(d.ns.prefix) {
			key = bytes.Clone(key) // It is in the rules' buffer, and reading the value may wait.
		}
		v.current, last = Found{item, key}, append(last[:0], item.Key[len(prefix):]...)
		return true, v.visit(visit)
	})
	if !more {
		return nil, err
	}
	return append([]byte{}, last...), err
}

func (v *view) reportRange(item *engine.Item) {
	name := func(bound []byte) string { return kverr.Quote(bytes.TrimSuffix(bound, []byte{0})) }
	v.d.db.Page.Report(kverr.New(kverr.Damaged, "any keys between "+name(item.Key)+" and "+name(item.Until)+" are damaged, and were left out"))
}

func (*view) open(*Entry, bool) error { return nil }

func (v *view) read(use func([]byte) error) error { return v.current.Read(use) }

func (v *view) passOver(err error) bool {
	damaged := errors.Is(err, kverr.Damaged)
	if damaged {
		v.d.db.Page.Report(err)
	}
	return damaged
}
