package kvcore_test

import (
	"math/rand/v2"
	"strings"
	"unicode/utf16"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore"
)

const (
	start = 1_800_000_000 // the clock's first second
	scope = "kvwasm1:test:"
)

// fixture is a Store with the calls that the shim makes of it, a memory and a clock.
type fixture struct {
	*kvcore.Store
	t       require.TestingT
	storage *memory
	ms      *int64
}

func newFixture(t require.TestingT) *fixture {
	return (&fixture{t: t, storage: newMemory(), ms: new(int64(start * 1000))}).in("test")
}

// in returns another namespace of the same storage.
func (f *fixture) in(namespace string) *fixture {
	other := &fixture{kvcore.New(f.storage, func() int64 { return *f.ms }), f.t, f.storage, f.ms}
	require.NoError(f.t, other.Use(utf16.Encode([]rune(namespace))))
	return other
}

func (f *fixture) advance(seconds int64) { *f.ms += seconds * 1000 }

func text(s string) kvcore.Text { return units(utf16.Encode([]rune(s))...) }

func units(all ...uint16) kvcore.Text {
	return kvcore.Text{Units: all[:min(len(all), kvcore.MaxTextUnits)], Len: len(all)}
}

func number(n float64) kvcore.Number { return kvcore.Number{Value: n, Given: true} }

func ttl(seconds float64) kvcore.PutOptions { return kvcore.PutOptions{TTL: number(seconds)} }

func until(second float64) kvcore.PutOptions { return kvcore.PutOptions{Expiration: number(second)} }

func metadata(json string) kvcore.PutOptions { return kvcore.PutOptions{Metadata: text(json)} }

// noise returns bytes that do not compress.
func noise(length int) string {
	p := make([]byte, length)
	_, _ = rand.NewChaCha8([32]byte{byte(length)}).Read(p)
	return string(p)
}

func (f *fixture) tryPut(key, value string, options kvcore.PutOptions) error {
	if len(value) <= kvcore.BlockBytes {
		return f.Put(text(key), &options, []byte(value))
	}
	if err := f.CheckPut(text(key), &options); err != nil {
		return err
	}
	body, err := f.Extend(kvcore.Body{}, strings.NewReader(value))
	if err != nil {
		return err
	}
	return f.Commit(text(key), &options, body)
}

func (f *fixture) put(key, value string, options ...kvcore.PutOptions) {
	require.NoError(f.t, f.tryPut(key, value, append(options, kvcore.PutOptions{})[0]))
}

// An entry is a kvcore.Entry with its value.
type entry struct {
	Key, Value, Metadata string
	Expiration           int64
	Base64, Missing      bool
}

var missing = entry{Missing: true}

func (f *fixture) tryGet(key string) (entry, error) {
	reader, metadata, err := f.Get(text(key), kvcore.GetOptions{})
	if reader == nil {
		return missing, err
	}
	var value []byte
	for reader.Left > 0 {
		block, err := reader.Next()
		if err != nil {
			return missing, err
		}
		value = append(value, block...)
	}
	return entry{Value: string(value), Metadata: string(metadata)}, nil
}

func (f *fixture) get(key string) entry {
	found, err := f.tryGet(key)
	require.NoError(f.t, err)
	return found
}

// entries implements kvcore.Results.
type entries []entry

func (e *entries) Add(found *kvcore.Entry) {
	*e = append(*e, entry{string(found.Key), "", string(found.Metadata), found.Expiration, found.Base64, found.Missing})
}

func (e *entries) Write(p []byte) (int, error) {
	(*e)[len(*e)-1].Value += string(p)
	return len(p), nil
}

func (e entries) keys() (keys []string) {
	for _, found := range e {
		keys = append(keys, found.Key)
	}
	return keys
}

func (f *fixture) getMany(options kvcore.GetOptions, keys ...string) (found entries, err error) {
	err = f.GetMany(len(keys), func(i int) kvcore.Text { return text(keys[i]) }, options, &found)
	return found, err
}

func (f *fixture) tryList(options kvcore.ListOptions) (found entries, cursor string, _ error) {
	next, err := f.List(options, &found)
	return found, string(next), err
}

// list pages through a prefix.
func (f *fixture) list(prefix string, limit int) (all entries) {
	for options := (kvcore.ListOptions{Prefix: text(prefix), Limit: number(float64(limit))}); ; {
		page, cursor, err := f.tryList(options)
		require.NoError(f.t, err)
		if all = append(all, page...); cursor == "" {
			require.True(f.t, len(page) > 0 || len(all) == 0, "a cursor led to an empty page")
			return all
		}
		require.Len(f.t, page, limit)
		require.NotEqual(f.t, options.Cursor.String(), cursor, "the cursor did not move")
		options.Cursor = text(cursor)
	}
}

func (f *fixture) keys() []string { return f.list("", 1000).keys() }

func (f *fixture) export() (all entries) {
	require.NoError(f.t, f.Export(text(""), &all))
	return all
}

// A pair is an entry of an import.
type pair struct {
	key, value string
	options    kvcore.PutOptions
}

func (f *fixture) tryImport(overwrite bool, pairs ...pair) (counts [3]int, _ error) {
	im := f.BeginImport(overwrite)
	for _, p := range pairs {
		body, err := f.Extend(kvcore.Body{}, strings.NewReader(p.value))
		require.NoError(f.t, err)
		if err := im.Add(text(p.key), &p.options, body); err != nil {
			return counts, err
		}
	}
	return [3]int{im.Written, im.Skipped, im.Expired}, nil
}

func requireError(t require.TestingT, err, kind error, message string) {
	require.ErrorIs(t, err, kind)
	require.ErrorContains(t, err, message)
}
