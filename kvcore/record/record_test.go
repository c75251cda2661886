package record_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
	"kvwasm/kvcore/record/recordtest"
)

func TestEachFormComesBackUnderItsOwnKeyAlone(t *testing.T) {
	short, long := "é🔑\x00", strings.Repeat("é🔑 and more", record.BlockBytes/4)
	for _, c := range []struct {
		form  record.Form
		view  record.View
		value string
	}{
		{record.Text, record.ViewText, short},
		{record.Text, record.ViewText, long},
		{record.Binary, record.ViewBytes, "\xff\x00\x80"},
		{record.Packed, record.ViewText, short},
		{record.Packed, record.ViewBytes, long + "\xff"},
	} {
		storage, key := recordtest.New(), new(record.Keys).Only([]byte("kvwasm1:test:k"))
		codec, content := record.NewCodec(storage), c.value
		if c.view == record.ViewText {
			content = recordtest.Units(content)
		}
		var body record.Body
		if value := storage.Hold(content, c.view, record.BlockBytes); c.form == record.Packed {
			codec.Pack(&body, &value)
		} else {
			require.True(t, codec.AsIs(&body, &value))
		}
		var draft record.Draft
		codec.Seal(&draft, key.Joined(), &body, 2_100_000_000, []byte(`{"é":1}`))
		require.NoError(t, storage.Set(key, &draft))

		items, err := storage.Load(key, record.ValuePeek)
		require.NoError(t, err)
		var r record.Record
		var reader record.Reader
		codec.Open(&r, key.Joined(), &items[0])
		require.Equal(t, []any{c.form, int64(2_100_000_000)}, []any{r.Form, r.Expiration})
		require.JSONEq(t, `{"é":1}`, string(r.Metadata))
		require.Empty(t, codec.Read(&reader, &r))
		var got []byte
		for reader.Left > 0 {
			block := reader.Next()
			require.NotNil(t, block)
			got = append(got, block...)
		}
		require.Equal(t, c.value, string(got))

		codec.Open(&r, []byte("kvwasm1:test:other"), &items[0])
		require.Equal(t, kverr.Damaged, r.Fault)
	}
}

func TestNamesSortAsTheirKeysDoAndHaveNoNUL(t *testing.T) {
	keys := []string{"\x00", "\x00\x00", "\x00a", "\x01", "\x01\x01", "\x02", "a", "a\x00"}
	var joined, last []byte
	for _, key := range keys {
		name := record.AppendName(nil, []byte(key))
		require.Positive(t, bytes.Compare(name, last))
		joined, last = append(append(joined, name...), 0), name
	}
	var got []string
	for _, name := range record.SplitNames(joined) {
		got = append(got, string(record.KeyOfName(nil, []byte(name))))
	}
	require.Equal(t, keys, got)
	require.Nil(t, record.KeyOfName(nil, []byte(record.HiddenNames+"a")))
}
