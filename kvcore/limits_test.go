package kvcore_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/kvcore"
	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
)

func TestEveryCallRefusesABadKey(t *testing.T) {
	f := newFixture(t)
	none := &kvcore.PutOptions{}
	calls := map[string]func(kvcore.Text) error{
		"Get": func(key kvcore.Text) error { _, _, err := f.Get(&key, &kvcore.GetOptions{}); return err },
		"GetMany": func(key kvcore.Text) error {
			return f.GetMany(1, func(int) *kvcore.Text { return &key }, &kvcore.GetOptions{}, nil)
		},
		"Put":        func(key kvcore.Text) error { return f.Put(&key, none, nil) },
		"CheckPut":   func(key kvcore.Text) error { return f.CheckPut(&key, none) },
		"Commit":     func(key kvcore.Text) error { return f.Commit(&key, none, record.Body{}) },
		"CheckEntry": func(key kvcore.Text) error { _, err := f.CheckEntry(&key, none, nil); return err },
		"Import":     func(key kvcore.Text) error { return f.BeginImport(true).Add(&key, none, nil) },
		"Delete":     func(key kvcore.Text) error { return f.Delete(&key) },
		"ExportKey":  func(key kvcore.Text) error { return f.ExportKey(&key, nil) },
	}
	for name, call := range calls {
		t.Run(name, func(t *testing.T) {
			requireError(t, call(text("")), kverr.Argument, `the key is ""`)
			requireError(t, call(text(".")), kverr.Argument, `the key is "."`)
			requireError(t, call(text("..")), kverr.Argument, `the key is ".."`)
			requireError(t, call(text(strings.Repeat("鍵", 171))), kverr.Limit, "513 bytes of UTF-8; the limit is 512")
			requireError(t, call(text(strings.Repeat("k", 5000))), kverr.Limit, "at least 5000 bytes; the limit is 512")
			requireError(t, call(units('"', '\n', 0xD800)), kverr.Encoding, `"\"\u000a�" has a lone surrogate`)
			requireError(t, call(units(0xDC00, 0xD800)), kverr.Encoding, "lone surrogate")
		})
	}
	assert.Zero(t, f.storage.Calls)
}

func TestPutOptions(t *testing.T) {
	both := func(expiration, seconds float64) kvcore.PutOptions {
		return kvcore.PutOptions{Expiration: number(expiration), TTL: number(seconds)}
	}
	quoted := func(bytes int) string { return `"` + strings.Repeat("m", bytes-2) + `"` }
	for _, c := range []struct {
		options kvcore.PutOptions
		listed  entry
		refusal string
	}{
		{options: ttl(60), listed: entry{Expiration: start + 60}},
		{options: ttl(60.9), listed: entry{Expiration: start + 60}},
		{options: ttl(math.MaxInt32), listed: entry{Expiration: start + math.MaxInt32}},
		{options: ttl(59.9), refusal: "expirationTtl is 59.9; it must be at least 60 seconds"},
		{options: ttl(math.NaN()), refusal: "expirationTtl is NaN"},
		{options: ttl(math.Inf(1)), refusal: "expirationTtl is +Inf"},
		{options: ttl(math.MaxInt32 + 0.5), listed: entry{Expiration: start + math.MaxInt32}},
		{options: ttl(math.MaxInt32 + 1), refusal: "2147483648; it must be a 32-bit number"},
		{options: until(start + 60), listed: entry{Expiration: start + 60}},
		{options: until(start + 59.9), refusal: "1800000059.9; it must be at least 60 seconds after the present, 1800000000"},
		{options: until(0), refusal: "expiration is 0"},
		{options: until(start * 1000), refusal: "not milliseconds"},
		{options: both(5, 100), listed: entry{Expiration: start + 100}},
		{options: both(-1<<31-0.5, 100), listed: entry{Expiration: start + 100}},
		{options: both(-1<<31-1, 100), refusal: "32-bit"},
		{options: metadata("0"), listed: entry{Metadata: "0"}},
		{options: metadata("null"), listed: entry{}},
		{options: metadata(quoted(1024)), listed: entry{Metadata: quoted(1024)}},
		{options: metadata(quoted(1025)), refusal: "the metadata is 1025 bytes of UTF-8; the limit is 1024"},
	} {
		f := newFixture(t)
		*f.ms += 999 // Minimums compare whole seconds.
		err := f.tryPut("k", "v", c.options)
		if c.refusal != "" {
			require.ErrorContains(t, err, c.refusal)
			assert.Empty(t, f.storage.Items)
			continue
		}
		require.NoError(t, err)
		c.listed.Key = "k"
		assert.Equal(t, entries{c.listed}, f.list("", 1))
	}
}

func TestValueSize(t *testing.T) {
	f := newFixture(t)
	largest := strings.Repeat("v", kvcore.MaxValueBytes)
	f.put("k", largest)
	requireError(t, f.tryPut("k", largest+"v", kvcore.PutOptions{}), kverr.Limit, "26214401 bytes; the limit is 26214400")
	assert.Len(t, f.get("k").Value, kvcore.MaxValueBytes)

	require.ErrorIs(t, f.Extend(&record.Body{ValueBytes: kvcore.MaxValueBytes}, f.bytes("v")), kverr.Limit)
	require.ErrorIs(t, f.tryPut("k", largest[1:]+"é", kvcore.PutOptions{}), kverr.Limit, "units are not bytes")
}

func TestReadOptions(t *testing.T) {
	f := newFixture(t)
	_, _, err := f.Get(new(text("k")), &kvcore.GetOptions{CacheTTL: number(30)})
	require.NoError(t, err)
	_, _, err = f.Get(new(text("k")), &kvcore.GetOptions{CacheTTL: number(29)})
	requireError(t, err, kverr.Limit, "cacheTtl is 29; it must be at least 30")
	_, err = f.getMany(kvcore.GetOptions{CacheTTL: number(29)}, "k")
	requireError(t, err, kverr.Limit, "cacheTtl is 29")
	_, err = f.getMany(kvcore.GetOptions{Type: kvcore.TypeStream}, "k")
	requireError(t, err, kverr.Limit, `the type is "stream"`)
}

func TestBulkLimits(t *testing.T) {
	f := newFixture(t)
	_, err := f.getMany(kvcore.GetOptions{})
	requireError(t, err, kverr.Limit, "has 0 keys; it takes 1 to 100")
	_, err = f.getMany(kvcore.GetOptions{}, slices.Repeat([]string{"k"}, 101)...)
	requireError(t, err, kverr.Limit, "has 101 keys")

	f.put("quarter", strings.Repeat("v", 256<<10))
	f.put("more", strings.Repeat("v", 256<<10+1))
	keys := slices.Repeat([]string{"quarter"}, 100)
	found, err := f.getMany(kvcore.GetOptions{}, keys...)
	require.NoError(t, err)
	assert.Len(t, found, 100)
	_, err = f.getMany(kvcore.GetOptions{}, append(keys[:99], "more")...)
	requireError(t, err, kverr.Limit, "26214401 bytes; the limit is 26214400")
}

func TestListLimits(t *testing.T) {
	f := newFixture(t)
	for _, limit := range []float64{-1, 1001, math.NaN(), math.Inf(1)} {
		_, _, err := f.tryList(kvcore.ListOptions{Limit: number(limit)})
		requireError(t, err, kverr.Limit, "it must be 1 to 1000")
	}
	long := text(strings.Repeat("p", 513))
	_, _, err := f.tryList(kvcore.ListOptions{Prefix: long})
	requireError(t, err, kverr.Limit, "the prefix is 513 bytes")
	require.ErrorIs(t, f.Clear(long), kverr.Limit)
	require.ErrorIs(t, f.Export(long, nil), kverr.Limit)
}

func TestImportLimits(t *testing.T) {
	require.NoError(t, kvcore.CheckImportSize(1_000_000, 99_999_999))
	requireError(t, kvcore.CheckImportSize(1_000_001, 0), kverr.Limit, "1000001 pairs; the limit is 1000000")
	requireError(t, kvcore.CheckImportSize(1, 100e6), kverr.Limit, "must be under 100 MB")
}
