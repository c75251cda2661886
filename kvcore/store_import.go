package kvcore

import (
	"errors"
	"slices"

	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
)

// outcomeOf decides an entry's fate, and returns the item that it would replace.
func (s *Store) outcomeOf(w *recordWrite, overwrite bool) (record.Item, outcome, error) {
	if w.tooLate() {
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
	Counts ImportCounts

	store *Store
	done  []replaced
	// ours holds the storage keys written so far if others are to be kept, and is otherwise nil.
	ours map[string]bool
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

// Add writes one entry. Of two with the same key, the later one wins.
func (im *Import) Add(key *Text, options *PutOptions, value *record.Item) error {
	if err := im.add(key, options, value); err != nil {
		return im.undo(err)
	}
	return nil
}

func (im *Import) add(key *Text, options *PutOptions, value *record.Item) error {
	s := im.store
	w, err := s.asRecord(s.parseEntry(key, options))
	if err != nil {
		return err
	}
	storageKey := string(w.key.Joined())
	old, outcome, err := s.outcomeOf(w, im.ours == nil || im.ours[storageKey])
	if im.Counts[outcome]++; err != nil || outcome != written {
		return err
	}
	w.fixed = false // It was in time a moment ago.
	if err := s.encode(w, value); err != nil {
		return err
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
