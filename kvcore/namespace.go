package kvcore

import (
	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
	"kvwasm/kvcore/room"
)

// A Namespace is one opening of a namespace in one storage.
type Namespace struct {
	prefix     []byte // what each of its storage keys starts with
	storageKey []byte // a buffer that starts with prefix
	gauge      *room.Gauge
}

// NewNamespace returns a namespace in the storage that gauge follows.
func NewNamespace(name []uint16, gauge *room.Gauge) (*Namespace, error) {
	if len(name) == 0 {
		return nil, kverr.New(kverr.Argument, "the namespace is empty; it must be a non-empty string")
	}
	return withPrefix(record.Prefix(name), gauge), nil
}

func withPrefix(prefix []byte, gauge *room.Gauge) *Namespace {
	storageKey := make([]byte, len(prefix)+2*MaxKeyBytes)
	return &Namespace{storageKey[:copy(storageKey, prefix)], storageKey, gauge}
}

// Hidden returns the entries that belong to the namespace, and are cleared and
// saved with it, but that none of its own calls can see.
func (ns *Namespace) Hidden() *Namespace {
	return withPrefix([]byte(string(ns.prefix)+record.HiddenNames), ns.gauge)
}

// Prefix returns what each of its storage keys starts with.
func (ns *Namespace) Prefix() []byte { return ns.prefix }

// locate checks a key, and returns its storage key as a batch of one.
func (r *rules) locate(key *Text) (*record.Keys, error) {
	ns, one := r.ns, &r.one
	// Most keys are plain ASCII, and need no converting or escaping.
	if key.Len > len("..") && key.Len <= MaxKeyBytes {
		name, odd := ns.storageKey[len(ns.prefix):][:len(key.Units)], uint16(0)
		for i, u := range key.Units {
			name[i], odd = byte(u), odd|u|(u-2)
		}
		if odd < 0x80 {
			one.Only(ns.storageKey[:len(ns.prefix)+key.Len]).AsGiven = true
			return one, nil
		}
	}

	text, wellFormed, err := key.within(MaxKeyBytes, "the key", r.key)
	switch {
	case err != nil:
		return nil, err
	case reserved(text):
		return nil, kverr.New(kverr.Argument, "the key is "+kverr.Quote(text)+`; it must have 1 to 512 bytes, and not be "." or ".."`)
	case !wellFormed:
		return nil, kverr.New(kverr.Encoding, "key "+kverr.Quote(text)+" has a lone surrogate, so it is not valid Unicode")
	}
	storageKey := record.AppendName(ns.prefix, text)
	one.Only(storageKey).AsGiven = len(storageKey) == len(ns.prefix)+len(text)
	return one, nil
}

func reserved(key []byte) bool { return len(key) == 0 || string(key) == "." || string(key) == ".." }

// StoragePrefix returns what the storage keys start with whose keys start with prefix.
func (r *rules) StoragePrefix(prefix Text) ([]byte, error) {
	text, wellFormed, err := prefix.within(MaxKeyBytes, "the prefix", r.key)
	if err != nil {
		return nil, err
	}
	if !wellFormed {
		return append(r.ns.prefix, record.NoName...), nil // No key starts with a lone surrogate.
	}
	return record.AppendName(r.ns.prefix, text), nil
}

// KeyOfName returns the key that is stored under name, the part of a storage key
// after the namespace's prefix. It returns nil if no put could have made that name.
func (r *rules) KeyOfName(name Text) []byte {
	storageKey, wellFormed := name.appendUTF8(r.ns.prefix)
	if !wellFormed || name.Len > len(name.Units) {
		return nil
	}
	return r.keyOf(storageKey)
}

func (r *rules) keyOf(storageKey []byte) []byte {
	if key := record.KeyOfName(r.key, storageKey[len(r.ns.prefix):]); len(key) <= MaxKeyBytes && !reserved(key) {
		return key
	}
	return nil
}
