package table_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore/engine/blob"
	"kvwasm/kvcore/engine/table"
)

var entries = []table.Entry{
	{Key: []byte("a"), Size: 4, Value: []byte("tiny"), Metadata: []byte(`{"n":1}`), Expiration: 900},
	{Key: []byte("b"), Size: 300, Value: bytes.Repeat([]byte("x"), 300), Expiration: 800},
	{Key: []byte("c"), Kind: table.Delete},
	{Key: []byte("d"), Size: 1 << 20, Blob: 5},
	{Key: []byte("e"), Kind: table.Damaged, Until: []byte("g")},
	{Key: []byte("h")},
}

// check fails unless each entry is as it was stored or is marked as damaged. It returns how many are lost.
func check(t *testing.T, decoded *table.Table, values []byte) (lost int) {
	for _, want := range entries {
		var e table.Entry
		covered := false
		for i := 0; i < decoded.Len() && !covered; i++ {
			decoded.Read(&e, i)
			covered = bytes.Compare(e.Key, want.Key) <= 0 && bytes.Compare(want.Key, e.End()) < 0
		}
		require.True(t, covered, "%s has gone unnoticed", want.Key)
		if e.Place.Table != 0 {
			e.Value = e.ValueIn(values)
		}
		if e.Kind == table.Damaged && want.Kind != table.Damaged {
			lost++
		} else if want.Kind != table.Damaged {
			require.Equal(t,
				[]any{want.Kind, string(want.Value), string(want.Metadata), want.Expiration, want.Size, want.Blob},
				[]any{e.Kind, string(e.Value), string(e.Metadata), e.Expiration, e.Size, e.Blob})
		}
	}
	return lost
}

func TestARefSumsUpItsTable(t *testing.T) {
	ref, keys, values := table.Encode(9, entries)
	require.Equal(t, table.Ref{
		ID: 9, First: []byte("a"), End: []byte("h\x00"), KeyBytes: len(keys), ApartBytes: 300, ValueFiles: 1,
		Keys: 4, ValueBytes: 304 + 1<<20, Deletes: true, Earliest: 800, Blobs: []blob.Blob{{ID: 5, Size: 1 << 20}},
	}, ref)
	decoded := table.Decode(&ref, keys)
	require.True(t, decoded.Sound)
	require.Zero(t, check(t, decoded, values[0]))
}

func TestAFlipCostsOneEntryAndACutTheRest(t *testing.T) {
	ref, keys, values := table.Encode(9, entries)
	for bit := range 8 * len(keys) {
		flipped := slices.Clone(keys)
		flipped[bit/8] ^= 1 << (bit % 8)
		require.False(t, table.Decode(&ref, flipped).Sound)
		require.LessOrEqual(t, check(t, table.Decode(&ref, flipped), values[0]), 1)
		require.Positive(t, check(t, table.Decode(&ref, keys[:bit/8]), values[0]))
	}
}

func TestAnotherTablesFileIsDamage(t *testing.T) {
	ref, _, values := table.Encode(9, entries)
	_, other, _ := table.Encode(11, entries)
	require.Equal(t, 5, check(t, table.Decode(&ref, other), values[0]))
}

func TestAnEntryThatHasMovedIsDamageEvenWithAFlip(t *testing.T) {
	ref, keys, values := table.Encode(8, entries)
	for bit := range 32 {
		moved := append([]byte{0}, keys...)
		moved[1+bit/8] ^= 1 << (bit % 8)
		require.Equal(t, 5, check(t, table.Decode(&ref, moved), values[0]))
	}
}

func TestAValueApartIsChecked(t *testing.T) {
	ref, keys, values := table.Encode(9, entries)
	var e table.Entry
	table.Decode(&ref, keys).Read(&e, 1)
	require.Nil(t, e.ValueIn(values[0][1:]))
	values[0][299] ^= 1
	require.Nil(t, e.ValueIn(values[0]))
}

func FuzzTable(f *testing.F) {
	ref, keys, values := table.Encode(9, entries)
	f.Add(keys)
	f.Add(append(slices.Clone(keys[:40]), keys...))
	f.Fuzz(func(t *testing.T, file []byte) { check(t, table.Decode(&ref, file), values[0]) })
}
