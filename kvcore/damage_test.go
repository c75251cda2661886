package kvcore_test

import (
	"encoding/binary"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/golang/snappy"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/kvcore"
	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record/recordtest"
)

func flip(item string, bit int) string {
	p := []byte(item)
	p[bit/8] ^= 1 << (bit % 8)
	return string(p)
}

// frame builds a frame from docs/format.md alone, so the tests can forge what passes its checksum.
func frame(kind byte, payload string, salt uint32) (_ string, sum uint32) {
	covered := append(append(binary.LittleEndian.AppendUint16(nil, uint16(len(payload))), kind), payload...)
	if len(covered)%2 != 0 {
		covered = append(covered, 0)
	}
	sum = uint32(xxhash.Sum64(covered)) ^ salt
	return string(binary.LittleEndian.AppendUint32(nil, sum)) + string(covered), sum
}

// headerFrame is a header for the key "k".
func headerFrame(version byte, payload string) string {
	return headerFrameOf(scope+"k", version, payload)
}

func headerFrameOf(storageKey string, version byte, payload string) string {
	sealed, _ := frame(version, payload, uint32(xxhash.Sum64String(storageKey)))
	return sealed
}

func forge(size uint64, codec byte, payload string) string {
	blockFrame, sum := frame(codec, payload, 0)
	fields := binary.AppendUvarint(binary.LittleEndian.AppendUint32(nil, sum), size)
	return headerFrame(1, string(fields)+"\x00") + blockFrame
}

// requireDamaged checks all that is promised of a damaged record under "k".
func requireDamaged(t *testing.T, f *fixture, item string) {
	f.storage.Items[scope+"k"] = item
	_, err := f.tryGet("k")
	requireError(t, err, kverr.Damaged, `key "k" is damaged`)
	_, err = f.getMany(kvcore.GetOptions{}, "k")
	require.ErrorIs(t, err, kverr.Damaged)
	require.ErrorIs(t, f.exportError(), kverr.Damaged)
	require.Equal(t, []string{"k"}, f.keys())
	f.put("k", "mended")
	require.Equal(t, "mended", f.get("k").Value)
	f.storage.Items[scope+"k"] = item
	require.NoError(t, f.tryDelete("k"))
	require.Empty(t, f.storage.Items)
}

func TestAFlipOrACutAnywhereIsDamage(t *testing.T) { eachUse(t, flipAndCut) }

func flipAndCut(t *testing.T, f *fixture) {
	for _, value := range []string{"", "odd", "é🔑", noise(100), strings.Repeat("packed ", 300)} {
		f.put("k", value, kvcore.PutOptions{TTL: number(60), Metadata: text(`{"a":1}`)})
		whole := f.storage.Items[scope+"k"]
		for bit := range 8 * len(whole) {
			requireDamaged(t, f, flip(whole, bit))
		}
		for size := 0; size < len(whole); size += 2 {
			requireDamaged(t, f, whole[:size])
		}
		requireDamaged(t, f, whole+"\x00\x00")
	}
}

func TestPartsOfOtherRecordsAreDamage(t *testing.T) {
	f := newFixture(t)
	take := func(key, value string) string {
		f.put(key, value)
		defer delete(f.storage.Items, scope+key)
		return f.storage.Items[scope+key]
	}
	bytes := noise(4 * block)
	a, b := take("k", bytes[:2*block]), take("k", bytes[2*block:])
	last := len(a) - (block + 8)
	first := last - (block + 8)
	requireDamaged(t, f, a[:first]+b[first:])
	requireDamaged(t, f, a[:last]+b[last:])
	requireDamaged(t, f, a[:first]+a[last:]+a[first:last])
	requireDamaged(t, f, a[:last])
	requireDamaged(t, f, take("another key", "v"))
}

func TestForgeriesAreDamageAndAllocateLittle(t *testing.T) {
	f := newFixture(t)
	f.storage.Items[scope+"k"] = forge(5, 1, string(snappy.Encode(nil, []byte("hello"))))
	require.Equal(t, "hello", f.get("k").Value, "the forger works")

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, forgery := range []string{
		headerFrame(0, "\x00\x00\x00\x00\x00\x00"),
		headerFrame(1, "\x00"),
		headerFrame(1, "\x00\x00\x00\x00\xff"),
		headerFrame(1, "\x00\x00\x00\x00\x00\xff"),
		forge(1<<40, 0, "x"),
		forge(kvcore.MaxValueBytes, 0, "x"),
		forge(1, 0, "xx"),
		forge(2, 0, "x"),
		forge(1, 0, ""),
		forge(1, 9, "x"),
		forge(5, 1, "\x05\xff"),
		forge(5, 1, "\xff\xff\xff\xff\x07"),
		forge(block+1, 0, noise(block+1)),
	} {
		requireDamaged(t, f, forgery)
	}
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(4<<20))

	f.storage.Items[scope+"k"] = forge(kvcore.MaxValueBytes, 0, "x")
	_, _, err := f.Get(new(text("k")), &kvcore.GetOptions{})
	require.ErrorIs(t, err, kverr.Damaged, "the shim must not be told to allocate the forged size")
}

// textHeader builds an ASCII header for the key "k" from docs/format.md alone.
func textHeader(versionAndForm string, sum uint32, fields string) string {
	digits := func(n uint32, count int) (text string) {
		for i := range count {
			text += string('0' + rune(n>>(6*i)&63))
		}
		return text
	}
	covered := digits(uint32(17+len(fields)), 2) + versionAndForm + digits(sum, 6) + fields + " "
	return digits(uint32(xxhash.Sum64String(covered)^xxhash.Sum64String(scope+"k")), 6) + covered
}

func TestForgedTextIsDamage(t *testing.T) {
	f, sum := newFixture(t), uint32(xxhash.Sum64String("hello"))
	f.storage.Items[scope+"k"] = recordtest.Units(textHeader("2t", sum, "50") + "hello")
	require.Equal(t, "hello", f.get("k").Value, "the forger works")
	for _, forgery := range []string{
		textHeader("1t", sum, "50") + "hello",
		textHeader("2x", sum, "50") + "hello",
		textHeader("2t", sum, "5") + "hello",
		textHeader("2t", sum, "60") + "hello",
		textHeader("2t", sum, "ooooO0") + "hello",
		textHeader("2t", sum, "oooooooooo00") + "hello",
		textHeader("2b", sum, "50") + "hello",
		textHeader("2b", sum, "ooo10") + "hello",
		textHeader("2f", sum, "50") + "hello",
	} {
		requireDamaged(t, f, recordtest.Units(forgery))
	}
	f.storage.Items[scope+"k"] = recordtest.Units(textHeader("3t", sum, "50") + "hello")
	require.ErrorIs(t, f.tryDelete("k"), kverr.NewerFormat)
}

func TestDamageAnywhereInALongTextIsFoundBeforeAnyIsGiven(t *testing.T) {
	f := newFixture(t)
	f.put("k", strings.Repeat("é", 2*block))
	whole := f.storage.Items[scope+"k"]
	f.storage.Items[scope+"k"] = flip(whole, 8*len(whole)-16)
	_, _, err := f.Get(new(text("k")), &kvcore.GetOptions{Type: kvcore.TypeStream})
	require.ErrorIs(t, err, kverr.Damaged)
}

func TestADamagedHeaderNeverExpires(t *testing.T) {
	f := newFixture(t)
	f.put("k", "v", ttl(60))
	damaged := flip(f.storage.Items[scope+"k"], 0)
	f.advance(1000)
	requireDamaged(t, f, damaged)
}

func TestANewerFormatIsRefusedAndLeftAlone(t *testing.T) {
	f := newFixture(t)
	f.storage.Items[scope+"k"] = headerFrame(2, strings.Repeat("\x01", 5000)) + "whatever"
	before := maps.Clone(f.storage.Items)

	_, getErr := f.tryGet("k")
	_, bulkErr := f.getMany(kvcore.GetOptions{}, "k")
	_, importErr := f.tryImport(true, pair{key: "first"}, pair{key: "k"})
	putErr := f.tryPut("k", "v", kvcore.PutOptions{})
	for _, err := range []error{getErr, bulkErr, importErr, putErr, f.tryDelete("k"), f.exportError()} {
		requireError(t, err, kverr.NewerFormat, `key "k" was stored in a newer format`)
	}
	counts, err := f.tryImport(false, pair{key: "k"})
	require.NoError(t, err)
	assert.Equal(t, [3]int{0, 1, 0}, counts, "seeding skips it like any other")
	assert.Equal(t, []string{"k"}, f.keys())
	assert.Equal(t, before, f.storage.Items)
}

// FuzzRecord seals its input in true checksums as well, to get past them to the decoders.
func FuzzRecord(f *testing.F) {
	f.Add("plain", uint64(5), byte(0))
	f.Add(string(snappy.Encode(nil, []byte(strings.Repeat("ab", 100)))), uint64(200), byte(1))
	store := newFixture(f)
	f.Fuzz(func(t *testing.T, input string, size uint64, codec byte) {
		input = input[:min(len(input), 60_000)]
		for _, item := range []string{input + input, headerFrame(codec, input), forge(size, codec, input)} {
			store.t, store.storage.Held, store.storage.Items[scope+"k"] = t, []string{""}, item
			found, err := store.tryGet("k")
			if err != nil {
				require.ErrorContains(t, err, `key "k"`)
			} else if found.Value != "" && codec == 0 && len(item) != 2*len(input) {
				require.Equal(t, input, found.Value)
			}
			require.LessOrEqual(t, len(found.Value), block)
		}
		store.storage.Items[scope+"k"] = recordtest.Units(textHeader("2"+string(rune(codec)), uint32(size), input[:min(len(input), 100)]) + input)
		if _, err := store.tryGet("k"); err != nil {
			require.ErrorContains(t, err, `key "k"`)
		}
	})
}

func FuzzStorageKey(f *testing.F) {
	f.Add("name\x01\x01")
	f.Add("\x01")
	store := newFixture(f)
	f.Fuzz(func(t *testing.T, name string) {
		store.t = t
		clear(store.storage.Items)
		name = strings.ReplaceAll(string([]rune(name)), "\x00", "")
		if key := store.KeyOfName(text(name)); key != nil {
			store.put(string(key), "")
			require.Equal(t, []string{scope + name}, store.storage.Keys(), "a name has one key, and a key one name")
		}
	})
}

func FuzzCursor(f *testing.F) {
	store := newFixture(f)
	store.put("a", "")
	store.put("b", "")
	_, genuine, err := store.tryList(kvcore.ListOptions{Limit: number(1)})
	require.NoError(f, err)
	for _, seed := range []string{genuine, genuine[1:], genuine + "A", "?"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cursor string) {
		store.storage.Held = []string{""}
		page, _, err := store.tryList(kvcore.ListOptions{Cursor: text(cursor)})
		if err != nil {
			require.ErrorIs(t, err, kverr.Cursor)
		} else if cursor != "" {
			require.True(t, slices.Equal([]string{"b"}, page.keys()), "a made-up cursor was taken: %q", cursor)
		}
	})
}
