package backup

import (
	"slices"
	"strings"

	"kvwasm/kvcore/blob"
	"kvwasm/kvcore/record"
	"kvwasm/kvcore/room"
)

// How the backup gets at records: in the storage, in the journal, and in its own entries.

// A named is a storage key with the hash that gives it a shard.
type named struct {
	storageKey string
	hash       uint32
}

func nameOf(storageKey string) named { return named{storageKey, record.Checksum([]byte(storageKey))} }

func byHash(storageKeys []string) []named {
	names := make([]named, len(storageKeys))
	for to, from := range orderBy(len(names), func(i int) uint32 { return nameOf(storageKeys[i]).hash }) {
		names[to] = nameOf(storageKeys[from])
	}
	return names
}

// takeUpTo cuts off the names whose hashes are below end.
func takeUpTo(names *[]named, end uint64) []named {
	all, count := *names, 0
	for count < len(all) && uint64(all[count].hash) < end {
		count++
	}
	*names = all[count:]
	return all[:count]
}

// scan returns the namespace's storage keys.
func (b *Backup) scan() (storageKeys []string, _ error) {
	rests, err := b.Storage.Scan([]byte(b.Prefix))
	for text := string(rests); text != ""; {
		var rest string
		rest, text, _ = strings.Cut(text, "\x00")
		storageKeys = append(storageKeys, b.Prefix+rest)
	}
	return storageKeys, err
}

// smallPeek covers most records in one crossing.
const smallPeek = 4096

// load returns the record in the storage. Like those of open and openEntry, it lasts until the next of the three.
func (b *Backup) load(storageKey string, peek int) (*record.Record, error) {
	items, err := b.Storage.Load(b.key.Only([]byte(storageKey)), max(peek, record.HeaderPeek))
	if err != nil {
		return nil, err
	}
	return b.open(storageKey, items[0]), nil
}

func (b *Backup) open(storageKey string, item record.Item) *record.Record {
	b.Codec.Open(&b.record, []byte(storageKey), &item)
	return &b.record
}

func (b *Backup) openEntry(e *entry) *record.Record {
	return b.open(e.storageKey, record.ItemOf(e.content, e.view))
}

func (b *Backup) journaled(storageKey string) bool {
	_, found := b.Journal.Get([]byte(storageKey))
	return found
}

// pause lets the page run after every so many records.
func (b *Backup) pause(done int) (paused bool) {
	if paused = done%1000 == 999; paused {
		b.Page.Yield()
	}
	return paused
}

// entryOf copies a sound record. A large value goes to a new blob, which has yet to be saved.
func (b *Backup) entryOf(name named, r *record.Record) entry {
	if r.Item.Units > room.LargeBytes+smallPeek && b.movable(r) {
		return b.moved(name, r)
	}
	return entry{name, r.Item.View, b.Codec.Bytes(r.Item), r.Fingerprint}
}

// movable reports whether a record's value is worth moving to files.
func (b *Backup) movable(r *record.Record) bool {
	return r.Fault == "" && r.Form != record.File && r.ValueBytes > room.TinyBytes && b.gain(r) > 0
}

// gain returns the room that moving a value would free.
func (b *Backup) gain(r *record.Record) int {
	var draft record.Draft
	body := blob.Blob{Bytes: r.ValueBytes}.Body()
	return b.Gauge.CostOf(r) - b.Gauge.Cost(r.StorageKey, b.Codec.Seal(&draft, r.StorageKey, &body, r.Expiration, r.Metadata), false)
}

// moved copies a sound record's value to a new blob, and returns the entry that names that.
func (b *Backup) moved(name named, r *record.Record) entry {
	var value record.Reader
	var draft record.Draft
	written := blob.Blob{KeyHash: name.hash, Nonce: b.Page.Random(), Bytes: r.ValueBytes}
	_ = b.Codec.Read(&value, r) // It is sound.
	value.CopyTo(b.Files.NewBlob(written.ID))
	b.doubt(written)
	body := written.Body()
	b.Codec.Seal(&draft, r.StorageKey, &body, r.Expiration, r.Metadata)
	e := entry{name, draft.View, append([]byte{}, draft.Head...), r.Fingerprint}
	if b.epoch == restoring {
		b.movedInRestore = append(b.movedInRestore, e)
	}
	return e
}

// set stores an entry in place of a record that costs oldCost.
func (b *Backup) set(e *entry, oldCost int) error {
	cost := b.Gauge.CostOf(b.openEntry(e))
	err := b.Storage.Set(b.key.Only([]byte(e.storageKey)), &record.Draft{Head: e.content, View: e.view})
	if err == nil {
		b.Gauge.Replace(oldCost, cost)
	}
	return err
}

func (b *Backup) remove(storageKey string) error {
	b.Gauge.Forget()
	return b.Storage.Remove(b.key.Only([]byte(storageKey)))
}

// note adds what the storage now holds under a key to the journal.
func (b *Backup) note(storageKey string) error {
	r, err := b.load(storageKey, 0)
	if err == nil {
		b.Journal.Note(r.StorageKey, r.Item)
	}
	return err
}

// orderBy returns the indexes below count in order of a number. One instance of the sort serves all, for the download's sake.
func orderBy(count int, number func(i int) uint32) []uint64 {
	order := make([]uint64, count)
	for i := range order {
		order[i] = uint64(number(i))<<32 | uint64(i)
	}
	slices.Sort(order)
	for i := range order {
		order[i] &= 1<<32 - 1
	}
	return order
}
