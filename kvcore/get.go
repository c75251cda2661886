package kvcore

import (
	"strconv"

	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
)

// A Type is the form in which a read wants its value.
type Type int32

// The types.
const (
	TypeText Type = iota
	TypeJSON
	TypeArrayBuffer
	TypeStream
)

// TypeNames are the names of the types, in order.
var TypeNames = [...]string{"text", "json", "arrayBuffer", "stream"}

// GetOptions are the options of get and getWithMetadata.
type GetOptions struct {
	Type     Type
	CacheTTL Number // checked, and nothing is cached
}

func (o *GetOptions) checkCacheTTL() error {
	if !o.CacheTTL.Given {
		return nil
	}
	_, err := o.CacheTTL.duration("cacheTtl", MinCacheTTLSeconds)
	return err
}

func (r *rules) checkGet(key *Text, options *GetOptions) (*record.Keys, error) {
	located, err := r.locate(key)
	if err != nil {
		return nil, err
	}
	return located, options.checkCacheTTL()
}

// checkGetMany leaves the storage keys in r.batch.
func (r *rules) checkGetMany(count int, keyAt func(int) *Text, options *GetOptions) error {
	if count < 1 || count > MaxBulkKeys {
		return kverr.New(kverr.Limit, "a bulk read has "+strconv.Itoa(count)+" keys; it takes 1 to "+strconv.Itoa(MaxBulkKeys))
	}
	if options.Type > TypeJSON {
		return kverr.New(kverr.Limit, `the type is "`+TypeNames[options.Type]+`"; a bulk read takes "text" or "json"`)
	}
	if err := options.checkCacheTTL(); err != nil {
		return err
	}
	r.batch.Reset()
	r.batch.AsGiven = true
	for i := range count {
		located, err := r.locate(keyAt(i))
		if err != nil {
			return err
		}
		r.batch.Add(located.Joined(), nil)
		r.batch.AsGiven = r.batch.AsGiven && located.AsGiven
	}
	return nil
}

// getMany gives each value as clean text, with no key or expiration.
func getMany(from source, keys *record.Keys, c *converter, results Results) error {
	total := 0
	return from.lookup(keys, func(e *Entry, size int) error {
		total += size
		if total > MaxBulkBytes {
			return kverr.OverLimit("the bulk result is at least", float64(total), "bytes", MaxBulkBytes)
		}
		e.Key, e.Expiration = nil, 0
		if !e.Missing {
			if err := from.open(e, true); err != nil {
				return err
			}
		}
		results.Add(e)
		if e.Missing || e.Text != nil {
			return nil
		}
		return from.read(c.asBulkText(size, results))
	})
}
