package kvcore_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore"
	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
	"kvwasm/kvcore/record/recordtest"
	"kvwasm/kvcore/room"
)

const (
	start = 1_800_000_000 // the clock's first second
	scope = "kvwasm1:test:"
)

// fixture is a Store with the calls that the shim makes of it, a memory and a clock.
type fixture struct {
	*kvcore.Store
	t       require.TestingT
	storage *recordtest.Storage
	gauge   *room.Gauge
	ms      *int64
}

func newFixture(t require.TestingT) *fixture {
	storage, ms := recordtest.New(), new(int64(start*1000))
	f := &fixture{kvcore.New(storage, func() int64 { return *ms }), t, storage, room.NewGauge(storage, 1), ms}
	require.NoError(t, f.use(text("test").Units))
	return f
}

func (f *fixture) use(name []uint16) error {
	ns, err := kvcore.NewNamespace(name, f.gauge)
	if err == nil {
		f.Use(ns)
	}
	return err
}

// in returns another namespace of the same storage, as another tab would have it.
func (f *fixture) in(namespace string) *fixture {
	other := &fixture{kvcore.New(f.storage, func() int64 { return *f.ms }), f.t, f.storage, f.gauge, f.ms}
	require.NoError(f.t, other.use(text(namespace).Units))
	return other
}

// seemUsed makes the storage seem to hold so much more, which decides the form of a value.
func (f *fixture) seemUsed(units int) *fixture {
	f.storage.Ballast = units
	f.gauge.Forget()
	return f
}

// eachUse runs a test where values are stored as they are, and again where they are packed.
func eachUse(t *testing.T, test func(t *testing.T, f *fixture)) {
	t.Run("lightly used", func(t *testing.T) { test(t, newFixture(t)) })
	t.Run("half full", func(t *testing.T) { test(t, newFixture(t).seemUsed(room.Quota/2)) })
}

// value gives UTF-8 as a string, and anything else as bytes.
func (f *fixture) value(content string) *record.Item {
	if utf8.ValidString(content) {
		return new(f.storage.Hold(recordtest.Units(content), record.ViewText, block))
	}
	return f.bytes(content)
}

func (f *fixture) bytes(content string) *record.Item {
	return new(f.storage.Hold(content, record.ViewBytes, block))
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
	return f.Put(new(text(key)), &options, f.value(value))
}

func (f *fixture) tryStream(key, value string, options kvcore.PutOptions) error {
	if err := f.CheckPut(new(text(key)), &options); err != nil {
		return err
	}
	var body record.Body
	if err := f.Extend(&body, f.bytes(value)); err != nil {
		return err
	}
	return f.Commit(new(text(key)), &options, body)
}

func (f *fixture) tryDelete(key string) error { return f.Delete(new(text(key))) }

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
	r, reader, err := f.Get(new(text(key)), &kvcore.GetOptions{})
	if reader == nil {
		return missing, err
	}
	metadata := string(r.Metadata)
	if value, sound := readAll(reader); sound {
		return entry{Value: value, Metadata: metadata}, nil
	}
	return missing, kverr.Unreadable(kverr.Damaged, []byte(key))
}

func readAll(reader *record.Reader) (_ string, sound bool) {
	var value strings.Builder
	for reader.Left > 0 {
		if n, _ := value.Write(reader.Next()); n == 0 {
			return "", false
		}
	}
	return value.String(), true
}

func (f *fixture) get(key string) entry {
	found, err := f.tryGet(key)
	require.NoError(f.t, err)
	return found
}

type entries []entry

// collector implements kvcore.Results.
type collector struct {
	*fixture
	into *entries
}

func (c collector) Add(found *kvcore.Entry) {
	e := entry{string(found.Key), "", string(found.Metadata), found.Expiration, found.Base64, found.Missing}
	if found.Text != nil {
		e.Value = string(c.Codec().Rest(found.Text, found.TextAt))
	}
	*c.into = append(*c.into, e)
}

func (c collector) Write(p []byte) (int, error) {
	(*c.into)[len(*c.into)-1].Value += string(p)
	return len(p), nil
}

func (f *fixture) tryExport(prefix kvcore.Text) (all entries, _ error) {
	err := f.Export(prefix, collector{f, &all})
	return all, err
}

func (f *fixture) exportError() error {
	_, err := f.tryExport(text(""))
	return err
}

func (e entries) keys() (keys []string) {
	for _, found := range e {
		keys = append(keys, found.Key)
	}
	return keys
}

func (f *fixture) getMany(options kvcore.GetOptions, keys ...string) (found entries, err error) {
	err = f.GetMany(len(keys), func(i int) *kvcore.Text { return new(text(keys[i])) }, &options, collector{f, &found})
	return found, err
}

func (f *fixture) tryList(options kvcore.ListOptions) (found entries, cursor string, _ error) {
	next, err := f.List(&options, collector{f, &found})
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
	require.NoError(f.t, f.Export(text(""), collector{f, &all}))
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
		if err := im.Add(new(text(p.key)), &p.options, f.value(p.value)); err != nil {
			return counts, err
		}
	}
	return im.Counts, nil
}

func requireError(t require.TestingT, err, kind error, message string) {
	require.ErrorIs(t, err, kind)
	require.ErrorContains(t, err, message)
}
