package kvcore

import (
	"strconv"

	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
)

// PutOptions are the options of put.
type PutOptions struct {
	Expiration, TTL Number
	Metadata        Text // JSON, or empty
	// Checked says that the put has passed CheckPut, at the time of its call.
	Checked bool
}

// A write is a put or an imported entry that has been checked, without its value.
type write struct {
	key      *record.Keys
	metadata []byte
	expiry
}

// An expiry is when a write is to expire.
type expiry struct {
	clock   *rules
	at, ttl int64
	fixed   bool // it has an expiration, and no TTL overrides that
}

// tooLate reports whether its own expiration has come.
func (e *expiry) tooLate() bool { return e.fixed && e.at <= e.clock.now() }

// Expiration is for just before the entry is stored, when a TTL starts. It returns 0 for never.
func (e *expiry) Expiration() (int64, error) {
	if e.ttl > 0 {
		return e.clock.now() + e.ttl, nil
	}
	if e.tooLate() {
		return 0, kverr.New(kverr.Limit, "expiration "+strconv.FormatInt(e.at, 10)+" passed before the value could be stored")
	}
	return e.at, nil
}

// CheckPut refuses a put for its key or its options, before its value is read.
func (r *rules) CheckPut(key *Text, options *PutOptions) error {
	_, err := r.accept(key, options)
	return err
}

// CheckValueSize refuses a value that is known to have at least this many bytes.
func CheckValueSize(bytes float64) error {
	if bytes > MaxValueBytes {
		return kverr.OverLimit("the value is at least", bytes, "bytes", MaxValueBytes)
	}
	return nil
}

// parse checks all about a put that does not depend on the time.
func (r *rules) parse(key *Text, options *PutOptions) (w *write, err error) {
	w = &r.checked
	if w.key, err = r.locate(key); err != nil {
		return nil, err
	}
	w.metadata, w.expiry = nil, expiry{clock: r, fixed: options.Expiration.Given && !options.TTL.Given}
	if options.Expiration.Given || options.TTL.Given {
		if w.at, err = options.Expiration.whole("expiration"); err != nil {
			return nil, err
		}
		if w.ttl, err = options.TTL.duration("expirationTtl", MinTTLSeconds); err != nil {
			return nil, err
		}
	}
	if options.Metadata.Len > 0 {
		if w.metadata, _, err = options.Metadata.within(MaxMetadataBytes, "the metadata", r.metadata); string(w.metadata) == "null" {
			w.metadata = nil
		}
	}
	return w, err
}

// accept is parse, and then the checks against the clock.
func (r *rules) accept(key *Text, options *PutOptions) (*write, error) {
	w, err := r.parse(key, options)
	if err != nil || !w.fixed || options.Checked {
		return w, err
	}
	if now := r.now(); w.at < now+MinTTLSeconds {
		return nil, kverr.New(kverr.Limit, "expiration is "+kverr.Decimal(options.Expiration.Value)+"; it must be at least "+
			strconv.Itoa(MinTTLSeconds)+" seconds after the present, "+strconv.FormatInt(now, 10))
	}
	return w, nil
}
