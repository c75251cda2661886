package kvcore

import (
	"io"

	"kvwasm/kvcore/engine"
	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/record"
)

// A Durable is CapacitorKV: a namespace, or its hidden entries, in an [engine.DB].
// The engine's keys are the names that a [Store] would give them.
//
// Each method checks its arguments at once, and is then done with them. It calls
// done when the engine has answered, which is before it returns if that needed no file.
type Durable struct {
	rules
	db *engine.DB
}

// NewDurable returns a Durable for the DB's namespace, or for its hidden entries.
func NewDurable(db *engine.DB, ns *Namespace) *Durable {
	d := &Durable{newRules(db.Page.UnixMilli), db}
	d.ns = withPrefix(ns.prefix, nil) // It has buffers of its own.
	return d
}

// name returns the engine's key within a storage key.
func (d *Durable) name(storageKey []byte) []byte { return storageKey[len(d.db.Prefix):] }

// A Value is one that is on its way in. Its reader must last until the call is done.
type Value struct {
	io.Reader
	Size int
}

// A queued is a write that no longer points into the rules' buffers.
type queued struct {
	engine.Write
	expiry expiry
}

func (d *Durable) queue(w *write, value Value) *engine.Write {
	name := d.name(w.key.Joined())
	both := append(append(make([]byte, 0, len(name)+len(w.metadata)), name...), w.metadata...)
	q := &queued{expiry: w.expiry}
	q.Entry.Key, q.Entry.Metadata, q.Entry.Size = both[:len(name):len(name)], both[len(name):], value.Size
	q.Value, q.Expiry = value.Reader, &q.expiry
	return &q.Write
}

// checkPut is accept, and then the value's size.
func (d *Durable) checkPut(key *Text, options *PutOptions, value Value) (*engine.Write, error) {
	w, err := d.accept(key, options)
	if err == nil {
		err = CheckValueSize(float64(value.Size))
	}
	if err != nil {
		return nil, err
	}
	return d.queue(w, value), nil
}

// Put stores a whole value.
func (d *Durable) Put(key *Text, options *PutOptions, value Value, done func(error)) {
	if w, err := d.checkPut(key, options, value); err != nil {
		done(err)
	} else {
		d.db.Write(w, done)
	}
}

// Commit is Put at the end of a stream. The value is empty if the upload has been given it.
func (d *Durable) Commit(upload *engine.Upload, key *Text, options *PutOptions, value Value, done func(error)) {
	if w, err := d.checkPut(key, options, value); err != nil {
		upload.Abort()
		done(err)
	} else {
		upload.Commit(w, done)
	}
}

// Delete removes a key. A missing one is no error.
func (d *Durable) Delete(key *Text, done func(error)) {
	located, err := d.locate(key)
	if err != nil {
		done(err)
		return
	}
	w := d.queue(&write{key: located}, Value{})
	w.Entry.Kind = table.Delete
	d.db.Write(w, done)
}

// Clear removes every key under a prefix. With none it removes the hidden entries too.
func (d *Durable) Clear(prefix Text, done func(error)) {
	switch storagePrefix, err := d.StoragePrefix(prefix); {
	case err != nil:
		done(err)
	case prefix.Len == 0:
		d.db.Clear(done)
	default:
		d.db.ClearPrefix([]byte(string(d.name(storagePrefix))), done)
	}
}

// Entries are those of an import.
type Entries interface {
	// Check has each checked, with CheckEntry, before Entry is asked for any.
	Check(done func(error))
	// Key and Entry return what lasts until the next call, but for the Value.
	Key(i int) *Text
	Entry(i int) (*Text, *PutOptions, Value)
}

// Import writes all of count entries, or none. Unless overwrite is set, keys that exist are kept.
func (d *Durable) Import(count int, entries Entries, overwrite bool, done func(ImportCounts, error)) {
	var counts ImportCounts
	d.db.Import(&engine.Import{
		Count: count, Overwrite: overwrite, Check: entries.Check,
		Key: func(i int) []byte {
			located, err := d.locate(entries.Key(i))
			if err != nil {
				return nil // The check will refuse it.
			}
			return d.name(located.Joined())
		},
		Write: func(i int) *engine.Write {
			key, options, value := entries.Entry(i)
			w, _ := d.parseEntry(key, options)
			expiration, err := w.Expiration()
			if err != nil {
				counts[expired]++
				return nil
			}
			queued := d.queue(w, value)
			queued.Entry.Expiration = expiration
			return queued
		},
	}, func(kept int, err error) {
		counts[written], counts[skipped] = count-counts[expired]-kept, kept
		done(counts, err)
	})
}

// Usage counts the namespace's keys.
func (d *Durable) Usage(done func(Usage, error)) {
	d.db.Read(func(v *engine.View, err error) {
		var u engine.Usage
		for _, visible := range [...][2]string{{"", record.HiddenNames}, {record.AfterHiddenNames, "\xff"}} {
			if err == nil {
				err = v.Count(&u, []byte(visible[0]), []byte(visible[1]), d.now())
			}
		}
		done(Usage{u.Keys, u.ValueBytes, 2 * d.db.LogBytes(), u.LargeBytes}, err)
	})
}
