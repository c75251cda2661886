package kvcore

import (
	"errors"
	"math"
)

// An import is Wrangler's `kv bulk put`. The caller checks and encodes every
// entry, with CheckImportSize, CheckEntry and Extend, before it writes the first.

// CheckImportSize refuses an import with at least this many pairs or bytes.
func CheckImportSize(pairs int, bytes float64) error {
	if pairs > MaxImportPairs {
		return overLimit("the import has", float64(pairs), "pairs", MaxImportPairs)
	}
	if bytes > MaxImportBytes {
		return fail(ErrLimit, "the import is at least "+decimal(bytes)+" bytes; it must be under 100 MB")
	}
	return nil
}

// CheckEntry is [Store.CheckPut] for an import, in which an expiration may be near or past.
func (s *Store) CheckEntry(key Text, options *PutOptions) error {
	return s.parseEntry(&write{}, key, options)
}

// parseEntry takes an expiration beyond int32 too, as a long TTL exports one.
func (s *Store) parseEntry(w *write, key Text, options *PutOptions) error {
	if !options.Expiration.Given || options.TTL.Given {
		return s.parse(w, key, options)
	}
	if err := s.parse(w, key, &PutOptions{Metadata: options.Metadata}); err != nil {
		return err
	}
	at := options.Expiration.Value
	if !(at >= 1 && at <= math.MaxUint32) {
		return fail(ErrArgument, "expiration is "+decimal(at)+"; it must be seconds since 1970, and not milliseconds")
	}
	w.expiration, w.fixed = int64(at), true
	return nil
}

// An Import writes checked entries, and takes them all back if one fails.
type Import struct {
	Written, Skipped, Expired int

	batch batch
	// ours holds the keys written so far if others are to be kept, and is otherwise nil.
	ours map[string]bool
}

// BeginImport starts writing. Unless overwrite is set, keys that exist are kept.
func (s *Store) BeginImport(overwrite bool) *Import {
	im := &Import{batch: batch{store: s}}
	if !overwrite {
		im.ours = map[string]bool{}
	}
	return im
}

// Add writes one entry. Of two with the same key, the later one wins.
func (im *Import) Add(key Text, options *PutOptions, body Body) error {
	s := im.batch.store
	w := writeOf(body)
	if err := s.parseEntry(&w, key, options); err != nil {
		return im.batch.undo(err)
	}
	if s.tooLate(&w) {
		im.Expired++
		return nil
	}
	old, err := s.replaceable()
	if im.ours != nil && !im.ours[string(s.key)] &&
		(errors.Is(err, ErrNewerFormat) || err == nil && old.item.exists() && !old.expiredAt(s.now())) {
		im.Skipped++
		return nil
	}
	if err != nil {
		return im.batch.undo(err)
	}
	if im.ours != nil {
		im.ours[string(s.key)] = true
	}
	im.Written++
	return im.batch.set(s.storageKey, s.head(&w, 0), body.Item, old.item)
}
