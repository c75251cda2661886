package kvcore

import (
	"math"

	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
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

// CheckEntry is CheckPut for an import, in which an expiration may be
// near or past. It returns the size of the value.
func (s *Store) CheckEntry(key *Text, options *PutOptions, value *record.Item) (int, error) {
	if _, err := s.parseEntry(key, options); err != nil {
		return 0, err
	}
	size := s.codec.Size(value)
	return size, CheckValueSize(float64(size))
}

// parseEntry takes an expiration beyond int32 too, as a long TTL exports one.
func (r *rules) parseEntry(key *Text, options *PutOptions) (*write, error) {
	if !options.Expiration.Given || options.TTL.Given {
		return r.parse(key, options)
	}
	w, err := r.parse(key, &PutOptions{Metadata: options.Metadata})
	if err != nil {
		return nil, err
	}
	at := options.Expiration.Value
	if !(at >= 1 && at <= math.MaxUint32) {
		return nil, kverr.New(kverr.Argument, "expiration is "+kverr.Decimal(at)+"; it must be seconds since 1970, and not milliseconds")
	}
	w.at, w.fixed = int64(at), true
	return w, nil
}

// ImportCounts are how many entries were written, skipped and expired.
type ImportCounts [3]int

// An outcome is what becomes of an entry. It is its place in the counts.
type outcome int

const (
	written outcome = iota
	skipped
	expired
)
