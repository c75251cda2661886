package kvcore_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/kvcore"
	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
	"kvwasm/kvcore/record/recordtest"
)

const block = record.BlockBytes

func TestValuesComeBackAtEveryBoundary(t *testing.T) { eachUse(t, everyBoundary) }

func everyBoundary(t *testing.T, f *fixture) {
	for _, size := range []int{0, 1, 2, 6, 7, 8, 14, 15, 255, 256, 1023, 1024, block - 5, block - 1, block, block + 1, 2 * block, 3*block + 7} {
		for _, value := range []string{noise(size), strings.Repeat("z", size), strings.Repeat("z", size) + "🔑\ufffd", strings.Repeat("，", size/3)} {
			f.put("k", value, metadata(`{"a":1}`))
			require.Equal(t, entry{Value: value, Metadata: `{"a":1}`}, f.get("k"), size)
		}
	}
}

func TestOnlyWhatShrinksIsCompressed(t *testing.T) {
	f := newFixture(t)
	f.put("noise", noise(10*block))
	f.put("words", strings.Repeat("some words ", block))
	assert.Less(t, len(f.storage.Items[scope+"noise"]), 10*block+100)
	assert.Less(t, len(f.storage.Items[scope+"words"]), block)
}

func TestAResumedReadKeepsItsSnapshot(t *testing.T) {
	for _, want := range []string{noise(2*block + 10), strings.Repeat("鍵", block)} {
		f := newFixture(t)
		f.put("k", want)
		_, reader, err := f.Get(new(text("k")), &kvcore.GetOptions{Type: kvcore.TypeStream})
		require.NoError(t, err)
		item, at := reader.Item.Detached(), reader.Position

		var value []byte
		for at.Left > 0 {
			f.put("k", "replaced")
			f.Codec().Resume(reader, item, at)
			piece := reader.Next()
			require.NotNil(t, piece)
			assert.LessOrEqual(t, len(piece), block)
			value, at = append(value, piece...), reader.Position
		}
		assert.Equal(t, want, string(value))
	}
}

func TestAValueTakesTheFastestFormThatTheRoomAllows(t *testing.T) {
	f := newFixture(t)
	formOf := func(value *record.Item) record.Form {
		require.NoError(t, f.Put(new(text("k")), new(metadata(`"é🔑"`)), value))
		r, _, err := f.Get(new(text("k")), &kvcore.GetOptions{})
		require.NoError(t, err)
		assert.JSONEq(t, `"é🔑"`, string(r.Metadata))
		return r.Form
	}
	assert.Equal(t, record.Text, formOf(f.value("readable")))
	assert.True(t, strings.HasSuffix(f.storage.Items[scope+"k"], recordtest.Units(` readable`)))
	assert.Equal(t, record.Binary, formOf(f.bytes("bytes")))
	assert.Equal(t, record.Packed, formOf(new(f.storage.Hold("a\x00\x00\xd8", record.ViewText, block))), "a lone surrogate")

	for i := range 60 {
		f.put(strconv.Itoa(i), strings.Repeat("v", 10_000))
	}
	assert.Equal(t, record.Packed, formOf(f.value(strings.Repeat("v", 10_000))), "past the first tenth")
	clear(f.storage.Items)
	assert.Equal(t, record.Text, formOf(f.value(strings.Repeat("v", 10_000))), "after a wipe")

	f.storage.Quota = 5000
	assert.Equal(t, record.Packed, formOf(f.value(strings.Repeat("v", 20_000))), "the estimate was wrong")
}

func TestBulkReadsAreCleanText(t *testing.T) {
	padding := strings.Repeat("x", block-1)
	for stored, read := range map[string]string{
		"":                              "",
		"\ufeff":                        "",
		"\ufeff\ufeffa":                 "\ufeffa",
		"\xef\xbb":                      "\ufffd",
		"a\xffb\xe2\x82":                "a\ufffdb\ufffd",
		padding + "🔑 straddles":         padding + "🔑 straddles",
		padding + "x\ufeff":             padding + "x\ufeff",
		strings.Repeat("\xff", block+1): strings.Repeat("\ufffd", block+1),
	} {
		f := newFixture(t)
		f.put("k", stored, metadata("1"))
		found, err := f.getMany(kvcore.GetOptions{}, "k", "absent", "k")
		require.NoError(t, err)
		assert.Equal(t, entries{{Value: read, Metadata: "1"}, missing, {Value: read, Metadata: "1"}}, found)
		assert.Equal(t, stored, f.get("k").Value)
	}
}

func TestListGoesInByteOrder(t *testing.T) {
	f := newFixture(t)
	keys := []string{"\x00", "\x01", "\x02", "a", "a\x00", "a\x00b", "a\x01", "long prefix 1", "long prefix 10", "long prefix 2", "é", "\uff5e", "🔑"}
	for _, key := range keys {
		f.put(key, "")
	}
	for limit := 1; limit <= len(keys); limit++ {
		assert.Equal(t, keys, f.list("", limit).keys())
	}
	assert.Equal(t, []string{"a", "a\x00", "a\x00b", "a\x01"}, f.list("a", 1).keys())
	assert.Equal(t, []string{"a\x00", "a\x00b"}, f.list("a\x00", 1).keys())

	half, _, err := f.tryList(kvcore.ListOptions{Prefix: units(0xD83D)})
	require.NoError(t, err)
	assert.Empty(t, half, "half of 🔑 is no prefix of it")
}

func TestAPageHasAThousandKeysUnlessTold(t *testing.T) {
	f := newFixture(t)
	for i := range 2500 {
		f.put(strconv.Itoa(i), "")
	}
	for _, limit := range []kvcore.Number{{}, number(0), number(1000.5)} {
		page, cursor, err := f.tryList(kvcore.ListOptions{Limit: limit})
		require.NoError(t, err)
		assert.Len(t, page, 1000)
		assert.NotEmpty(t, cursor)
	}
	assert.IsIncreasing(t, f.keys())
	assert.Len(t, f.keys(), 2500)
}

func TestCursors(t *testing.T) {
	f := newFixture(t)
	longest := strings.Repeat("\x00", 512)
	for _, key := range []string{longest, "a1", "a2", "a3"} {
		f.put(key, "")
	}
	assert.Len(t, f.list("", 1), 4, "the longest cursor fits a Text")

	_, cursor, err := f.tryList(kvcore.ListOptions{Prefix: text("a"), Limit: number(1)})
	require.NoError(t, err)
	require.NoError(t, f.tryDelete("a1"))
	page, _, err := f.tryList(kvcore.ListOptions{Prefix: text("a"), Cursor: text(cursor)})
	require.NoError(t, err)
	assert.Equal(t, []string{"a2", "a3"}, page.keys())

	_, _, err = f.tryList(kvcore.ListOptions{Cursor: text(cursor)})
	requireError(t, err, kverr.Cursor, "this namespace with this prefix")
	_, _, err = f.in("other").tryList(kvcore.ListOptions{Prefix: text("a"), Cursor: text(cursor)})
	require.ErrorIs(t, err, kverr.Cursor)
}

func TestNamespacesShareNothing(t *testing.T) {
	f := newFixture(t)
	require.ErrorIs(t, f.use(nil), kverr.Argument)
	namespaces := [][]uint16{{'a'}, {'a', ':'}, {'a', ':', 'b'}, text("a%003a").Units, {0}, {0xD800}, {0xD801}, {0xFFFD}, {'é'}}
	for i, namespace := range namespaces {
		require.NoError(t, f.use(namespace))
		f.put("b:c", strconv.Itoa(i))
		f.put("c", strconv.Itoa(i))
	}
	for i, namespace := range namespaces {
		require.NoError(t, f.use(namespace))
		assert.Equal(t, entries{{Key: "b:c", Value: strconv.Itoa(i)}, {Key: "c", Value: strconv.Itoa(i)}}, f.export())
		require.NoError(t, f.Clear(text("")))
	}
	assert.Empty(t, f.storage.Items)
}

func TestNamesThatNoPutCouldMakeAreNotKeys(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"", "..", "a\x01", "a\x01\x03", strings.Repeat("k", 513)} {
		f.storage.Items[scope+name] = "xx"
		assert.Nil(t, f.KeyOfName(text(name)))
	}
	f.put("real\x00", "")
	assert.Equal(t, []string{"real\x00"}, f.list("", 1).keys())
	assert.Nil(t, f.KeyOfName(units(0xD800)))
	key := f.KeyOfName(text("real\x01\x01"))
	assert.Equal(t, "real\x00", string(key))
}

func TestLaterPagesDoNotScanAndShowEveryChange(t *testing.T) {
	f := newFixture(t)
	for _, key := range []string{"key:b", "key:d", "key:f", "key:h"} {
		f.put(key, "")
	}
	var listed []string
	options := kvcore.ListOptions{Limit: number(1)}
	for _, change := range []func(){
		func() { f.put("key:a", ""); f.put("key:c", ""); f.put("key:d", "again") },
		func() { require.NoError(t, f.tryDelete("key:f")) },
		func() { f.in("test").put("key:e", ""); f.NoteAdded(text("key:e")) },
		func() { f.put("later", ""); f.put("key:long enough for a lead", "") },
		func() {}, func() {}, func() {},
	} {
		page, cursor, err := f.tryList(options)
		require.NoError(t, err)
		listed, options.Cursor = append(listed, page.keys()...), text(cursor)
		change()
	}
	assert.Equal(t, []string{"key:b", "key:c", "key:d", "key:e", "key:h", "key:long enough for a lead", "later"}, listed)
	assert.Equal(t, []int{1, 0}, []int{f.storage.Scans, options.Cursor.Len})
}

func TestAListingThatWasDroppedScansAgain(t *testing.T) {
	f := newFixture(t)
	f.put("a", "")
	f.put("b", "")
	for name, drop := range map[string]func(){
		"forgotten": f.ForgetListings,
		"crowded out": func() {
			for range 8 {
				_, _, err := f.tryList(kvcore.ListOptions{Prefix: text("x"), Limit: number(1)})
				require.NoError(t, err)
			}
		},
		"added to without end": func() {
			for range 2000 {
				f.put("b", "")
			}
		},
	} {
		f.ForgetListings()
		f.put("x1", "")
		f.put("x2", "")
		_, cursor, err := f.tryList(kvcore.ListOptions{Limit: number(1)})
		require.NoError(t, err)
		drop()
		scans := f.storage.Scans
		page, _, err := f.tryList(kvcore.ListOptions{Cursor: text(cursor)})
		require.NoError(t, err)
		assert.Equal(t, []string{"b", "x1", "x2"}, page.keys(), name)
		assert.Equal(t, scans+1, f.storage.Scans, name)
	}
}
