package kvcore

import (
	"errors"
	"math"
	"slices"

	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
	"kvwasm/kvcore/room"
)

// An import is Wrangler's `kv bulk put`. The caller checks every entry, with
// CheckImportSize and CheckEntry, before it writes the first.

// CheckImportSize refuses an import with at least this many pairs or bytes.
func CheckImportSize(pairs int, bytes float64) error {
	if pairs > MaxImportPairs {
		return kverr.OverLimit("the import has", float64(pairs), "pairs", MaxImportPairs)
	}
	if bytes > MaxImportBytes {
		return kverr.New(kverr.Limit, "the import is at least "+kverr.Decimal(bytes)+" bytes; it must be under 100 MB")
	}
	return nil
}

// CheckEntry is [Store.CheckPut] for an import, in which an expiration may be
// near or past. It returns the size of the value.
func (s *Store) CheckEntry(key *Text, options *PutOptions, value *record.Item) (int, error) {
	if _, err := s.parseEntry(key, options); err != nil {
		return 0, err
	}
	size := s.codec.Size(value)
	return size, CheckValueSize(float64(size))
}

// EntryForm says whether an entry's value should go to files, if the entries before
// it cost ahead in the storage, and about what it costs itself.
func (s *Store) EntryForm(key *Text, options *PutOptions, value *record.Item, overwrite bool, ahead int) (inFile bool, cost int, _ error) {
	w, err := s.parseEntry(key, options)
	if err != nil {
		return false, 0, err
	}
	if _, outcome, err := s.outcomeOf(w, overwrite); err != nil || outcome != written {
		return false, 0, err
	}
	form, err := s.choose(value, ahead, true)
	units := record.MinHeaderUnits + len(w.metadata)
	if form != record.File {
		units += value.Units
	}
	return form == record.File, s.ns.gauge.Cost(w.key.Joined(), units, false), err
}

// parseEntry takes an expiration beyond int32 too, as a long TTL exports one.
func (s *Store) parseEntry(key *Text, options *PutOptions) (*write, error) {
	if !options.Expiration.Given || options.TTL.Given {
		return s.parse(key, options)
	}
	w, err := s.parse(key, &PutOptions{Metadata: options.Metadata})
	if err != nil {
		return nil, err
	}
	at := options.Expiration.Value
	if !(at >= 1 && at <= math.MaxUint32) {
		return nil, kverr.New(kverr.Argument, "expiration is "+kverr.Decimal(at)+"; it must be seconds since 1970, and not milliseconds")
	}
	w.expiration, w.fixed = int64(at), true
	return w, nil
}

// An outcome is what becomes of an entry. It is its place in [Import.Counts].
type outcome int

const (
	written outcome = iota
	skipped
	expired
)

// outcomeOf decides an entry's fate, and returns the item that it would replace.
func (s *Store) outcomeOf(w *write, overwrite bool) (record.Item, outcome, error) {
	if s.tooLate(w) {
		return record.Item{}, expired, nil
	}
	old, err := s.replaceable(w)
	switch {
	case err != nil && (overwrite || !errors.Is(err, kverr.NewerFormat)):
		return record.Item{}, 0, err
	case err != nil || !overwrite && old.Item.Exists() && !old.ExpiredAt(s.now()):
		return record.Item{}, skipped, nil
	}
	return old.Item.Detached(), written, nil
}

// An Import writes checked entries, and takes them all back if one fails.
type Import struct {
	Counts [3]int // of entries written, skipped and expired

	store *Store
	done  []replaced
	// ours holds the storage keys written so far if others are to be kept, and is otherwise nil.
	ours map[string]bool
	// inline says that some value was stored which could have gone to files.
	inline bool
}

type replaced struct {
	storageKey string
	old        record.Item
}

// BeginImport starts writing. Unless overwrite is set, keys that exist are kept.
func (s *Store) BeginImport(overwrite bool) *Import {
	im := &Import{store: s}
	if !overwrite {
		im.ours = map[string]bool{}
	}
	return im
}

// Add writes one entry: a value, or if that is nil a body that names its files.
// Of two with the same key, the later one wins.
func (im *Import) Add(key *Text, options *PutOptions, value *record.Item, body record.Body) error {
	err := im.add(key, options, value, body)
	if err == nil {
		return nil
	}
	if im.inline && im.store.ns.lease != nil && (errors.Is(err, kverr.Quota) || errors.Is(err, kverr.WantsRoom)) {
		err = kverr.WantsFile
	}
	return im.undo(err)
}

func (im *Import) add(key *Text, options *PutOptions, value *record.Item, body record.Body) error {
	s := im.store
	w, err := s.parseEntry(key, options)
	if err != nil {
		return err
	}
	storageKey := string(w.key.Joined())
	old, outcome, err := s.outcomeOf(w, im.ours == nil || im.ours[storageKey])
	if im.Counts[outcome]++; err != nil || outcome != written {
		return err
	}
	if w.body, w.fixed = body, false; value != nil {
		if err := s.encode(w, value, false); err != nil {
			return err
		}
		im.inline = im.inline || w.body.ValueBytes > room.TinyBytes
	}
	if err := s.store(w, value); err != nil {
		return err
	}
	if im.done = append(im.done, replaced{storageKey, old}); im.ours != nil {
		im.ours[storageKey] = true
	}
	return nil
}

// undo puts the earlier records back and returns cause, or an error that names
// those it could not. Going backwards retraces states that the quota has allowed.
func (im *Import) undo(cause error) error {
	s := im.store
	s.ns.gauge.Forget()
	if s.ns.lease != nil && len(im.done) > 0 {
		s.ns.lease.Granted = false
	}
	var lost []byte
	for _, write := range slices.Backward(im.done) {
		key, old := s.one.Only([]byte(write.storageKey)), write.old
		var err error
		if old.Exists() {
			err = s.storage.Set(key, &record.Draft{Rest: old})
		} else {
			err = s.storage.Remove(key)
		}
		if err != nil {
			lost = kverr.AppendQuoted(append(lost, ' '), s.keyOf(key.Joined()))
		}
	}
	if im.done = nil; len(lost) == 0 {
		return cause
	}
	message := "writing failed, and these keys could not be put back as they were:" + string(lost)
	return &kverr.Error{Code: kverr.NotUndone, Message: message, Cause: cause}
}
