package kvcore_test

import (
	"encoding/base64"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/kvcore"
	"kvwasm/kvcore/kverr"
)

func (f *fixture) checkEntry(key string, options kvcore.PutOptions) error {
	_, err := f.CheckEntry(new(text(key)), &options, f.value(""))
	return err
}

func TestImportCounts(t *testing.T) {
	pairs := []pair{
		{key: "there", value: "imported"},
		{key: "lapsed", value: "imported"},
		{key: "twice", value: "first"},
		{key: "twice", value: "second", options: ttl(60)},
		{key: "soon", options: until(start + 61)},
		{key: "late", options: until(start + 60)},
	}
	for overwrite, want := range map[bool]struct {
		counts [3]int
		there  string
	}{true: {[3]int{5, 0, 1}, "imported"}, false: {[3]int{4, 1, 1}, "kept"}} {
		f := newFixture(t)
		f.put("there", "kept")
		f.put("lapsed", "", ttl(60))
		f.advance(60)
		require.NoError(t, f.checkEntry("late", pairs[5].options))
		counts, err := f.tryImport(overwrite, pairs...)
		require.NoError(t, err)
		assert.Equal(t, want.counts, counts)
		assert.Equal(t, entries{
			{Key: "lapsed", Value: "imported"},
			{Key: "soon", Expiration: start + 61},
			{Key: "there", Value: want.there},
			{Key: "twice", Value: "second", Expiration: start + 120},
		}, f.export())
	}
}

func TestAnImportTakesAnyExpirationThatAnExportCanHave(t *testing.T) {
	f := newFixture(t)
	_, err := f.tryImport(true, pair{key: "k", options: until(start + math.MaxInt32)})
	require.NoError(t, err)
	assert.Equal(t, entries{{Key: "k", Expiration: start + math.MaxInt32}}, f.export())
	for _, bad := range []float64{0, math.NaN(), math.Inf(1), start * 1000} {
		requireError(t, f.checkEntry("k", until(bad)), kverr.Argument, "seconds since 1970")
	}
	require.ErrorIs(t, f.checkEntry("", until(start)), kverr.Argument)
}

func TestBase64(t *testing.T) {
	f := newFixture(t)
	long := noise(2*block + 1)
	for encoded, want := range map[string]string{
		"": "", "YQ==": "a", "YQ": "a", "Y Q\r\n=\t=\n": "a", "+/8=": "\xfb\xff", "-_8": "\xfb\xff",
		base64.StdEncoding.EncodeToString([]byte(long)): long,
	} {
		var decoded strings.Builder
		require.NoError(t, f.DecodeBase64(&decoded, strings.NewReader(encoded)))
		assert.Equal(t, want, decoded.String())
	}
	for _, bad := range []string{"Y", "YWJjZ", "YQ==YQ==", "not base64!", "YWJjé", strings.Repeat("A", 4*block) + "*AAA"} {
		err := f.DecodeBase64(&strings.Builder{}, strings.NewReader(bad))
		requireError(t, err, kverr.Encoding, "not valid base64")
	}
}

func TestDecodeFile(t *testing.T) {
	for _, file := range []string{"[é]", "\ufeff[é]", "\xff\xfe[\x00\xe9\x00]\x00", "\xfe\xff\x00[\x00\xe9\x00]"} {
		var decoded strings.Builder
		require.NoError(t, kvcore.DecodeFile(&decoded, strings.NewReader(file)))
		assert.Equal(t, "[é]", decoded.String())
	}
	requireError(t, kvcore.DecodeFile(&strings.Builder{}, strings.NewReader("[caf\xe9]")), kverr.Encoding, "save it as UTF-8")
}

func TestExportUsesBase64OnlyWhereItMust(t *testing.T) { eachUse(t, exportsBase64) }

func exportsBase64(t *testing.T, f *fixture) {
	straddling := strings.Repeat("x", block-1) + "🔑"
	cut := straddling[:len(straddling)-1]
	f.put("a", "\ufeffbom", kvcore.PutOptions{TTL: number(60), Metadata: text("[1]")})
	f.put("b", straddling)
	f.put("c", cut)
	assert.Equal(t, entries{
		{Key: "a", Value: "\ufeffbom", Metadata: "[1]", Expiration: start + 60},
		{Key: "b", Value: straddling},
		{Key: "c", Value: base64.StdEncoding.EncodeToString([]byte(cut)), Base64: true},
	}, f.export())
}

func TestUsage(t *testing.T) {
	f := newFixture(t)
	f.in("other").put("k", "v")
	f.put("🔑", noise(1000))
	usage, err := f.Usage()
	require.NoError(t, err)
	stored := 2*(len(scope)+2) + len(f.storage.Items[scope+"🔑"])
	assert.Equal(t, kvcore.Usage{Keys: 1, ValueBytes: 1000, StoredBytes: stored}, usage)
}
