package wal_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/wal"
	"kvwasm/kvcore/record"
	"kvwasm/kvcore/record/recordtest"
)

var entries = []*table.Entry{
	{Key: []byte("é\x01\x01 1"), Metadata: []byte(`"🔑"`), Expiration: 2_100_000_000, Size: 6, Value: []byte("\ufeff\x00é")},
	{Key: []byte("bytes"), Size: 2, Value: []byte{0xFF, 0}},
	{Key: []byte("large"), Size: 1 << 20, Blob: 1<<64 - 1},
	{Key: []byte("deleted"), Kind: table.Delete},
}

// open is a new owner. It returns what it has replayed, and how many items it found lost.
func open(t *testing.T, storage *recordtest.Storage, covers wal.Position, manifest uint64) (_ *wal.Log, replayed []string, lost int) {
	log := wal.New(storage, record.NewCodec(storage), []byte("kvwasm1:test:"))
	replay, err := log.Replay(covers, manifest, func(epoch uint64) bool { return epoch <= covers.Epoch })
	require.NoError(t, err)
	log.Epoch = log.Highest + 1
	return log, shown(replay.Entries...), log.Resume(replay)
}

func shown(entries ...*table.Entry) []string {
	all := []string{}
	for _, e := range entries {
		all = append(all, fmt.Sprint(*e))
	}
	return all
}

func filled(t *testing.T) (*wal.Log, *recordtest.Storage) {
	storage := recordtest.New()
	log, _, _ := open(t, storage, wal.Position{}, 0)
	for _, e := range entries {
		require.NoError(t, log.Append(e, 0))
	}
	return log, storage
}

func TestAChainGoesOnAcrossOwners(t *testing.T) {
	_, storage := filled(t)
	second, replayed, _ := open(t, storage, wal.Position{}, 0)
	require.Equal(t, shown(entries...), replayed)
	require.NoError(t, second.Append(entries[0], 0))
	_, replayed, lost := open(t, storage, wal.Position{Epoch: 1, Seq: 3}, 0)
	require.Equal(t, []any{shown(entries[3], entries[0]), 0}, []any{replayed, lost})
}

func TestAnItemNeedsItsManifest(t *testing.T) {
	log, storage := filled(t)
	require.NoError(t, log.Append(entries[0], 8))
	_, replayed, lost := open(t, storage, wal.Position{}, 7)
	require.Equal(t, []int{4, 1}, []int{len(replayed), lost})
}

func TestAClearStartsAfresh(t *testing.T) {
	log, storage := filled(t)
	log.Epoch++
	require.NoError(t, log.Clear())
	require.NoError(t, log.Append(entries[1], 0))
	_, replayed, _ := open(t, storage, wal.Position{Epoch: 1, Seq: 2}, 0)
	require.Equal(t, []any{shown(entries[1]), 2}, []any{replayed, len(storage.Items)})
}

func TestTrimmingGivesTheRoomBack(t *testing.T) {
	log, storage := filled(t)
	require.NoError(t, log.Trim(wal.Position{Epoch: 1, Seq: 3}, 100))
	require.Equal(t, storage.Used(), log.Bytes+len(storage.Items["kvwasm1::test:1-4"])/2)
}

func TestAFlipEndsTheChain(t *testing.T) {
	_, whole := filled(t)
	const key = "kvwasm1::test:1-2"
	for bit := range 8 * len(whole.Items[key]) {
		_, storage := filled(t)
		flipped := []byte(storage.Items[key])
		flipped[bit/8] ^= 1 << (bit % 8)
		storage.Items[key] = string(flipped)
		_, replayed, lost := open(t, storage, wal.Position{}, 0)
		require.Equal(t, []any{shown(entries[0]), 3}, []any{replayed, lost})
	}
}

func FuzzItem(f *testing.F) {
	f.Add("1-1", "0000000 0 0 0 0 1 0 1 0 kv")
	f.Add("1-5", "")
	f.Fuzz(func(t *testing.T, name, text string) {
		_, storage := filled(t)
		storage.Items["kvwasm1::test:"+name] = recordtest.Units(text)
		_, replayed, _ := open(t, storage, wal.Position{}, 0)
		require.Equal(t, shown(entries[:len(replayed)]...), replayed)
	})
}
