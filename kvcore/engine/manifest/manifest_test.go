package manifest_test

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore/engine/blob"
	"kvwasm/kvcore/engine/manifest"
	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/wal"
	"kvwasm/kvcore/engine/wire"
	"kvwasm/kvcore/kverr"
)

var (
	run = table.Run{
		{ID: 1, First: []byte("a"), End: []byte("b"), KeyBytes: 2, ApartBytes: 3, ValueFiles: 4, Keys: 5, ValueBytes: 6, Deletes: true, Earliest: 7, Blobs: []blob.Blob{{ID: 8, Size: 9}}},
		{ID: 10, Index: true, First: []byte("c"), End: []byte("d")},
	}
	sample = &manifest.Manifest{
		Name: manifest.Name{Number: manifest.FirstNumber, Stamp: 1}, Covers: wal.Position{Epoch: 2, Seq: 3},
		Origin: 4, Settled: 5, Unlogged: 6, Time: 7, Careful: 8, Noticed: 9, Migrated: true,
		Hints: []wal.Position{{Epoch: 10, Seq: 11}}, Runs: []table.Run{run, run[:1]},
	}
)

func TestOneFlipCostsNothingAndACutIsDamage(t *testing.T) {
	file := sample.Encode()
	for bit := range 8 * len(file) {
		flipped := slices.Clone(file)
		flipped[bit/8] ^= 1 << (bit % 8)
		got, err := manifest.Decode(sample.Name, flipped)
		require.NoError(t, err)
		require.Equal(t, sample, got)
		_, err = manifest.Decode(sample.Name, file[:bit/8])
		require.ErrorIs(t, err, kverr.Damaged)
	}
}

func TestAFileIsTiedToItsName(t *testing.T) {
	_, err := manifest.Decode(manifest.Name{Number: manifest.FirstNumber + 1, Stamp: 1}, sample.Encode())
	require.ErrorIs(t, err, kverr.Damaged)
	file := manifest.EncodeIndex(&run[1], run)
	require.Equal(t, run, manifest.DecodeIndex(&run[1], file))
	require.Nil(t, manifest.DecodeIndex(&run[0], file))
}

func TestNamesComeNewestFirst(t *testing.T) {
	names, earlier := manifest.Names([]string{"1000000000-9.manifest", "tables", "3-1.manifest", "1000000002-0.empty", "1000000000-10.manifest"})
	require.Equal(t, []manifest.Name{{Number: 1e9 + 2, Empty: true}, {Number: 1e9, Stamp: 10}, {Number: 1e9, Stamp: 9}}, names)
	require.Equal(t, []manifest.Name{{Number: 3, Stamp: 1}}, earlier)
}

// The fields are given a good checksum, which would otherwise stop nearly all input.
func FuzzIndex(f *testing.F) {
	var fields wire.Writer
	run.Encode(&fields)
	f.Add([]byte(fields))
	f.Fuzz(func(t *testing.T, fields []byte) {
		file := append([]byte("KVWM\x03\xfc"), fields...)
		file = binary.LittleEndian.AppendUint32(file, wire.Checksum(uint64(run[1].ID), file))
		if tables := manifest.DecodeIndex(&run[1], append(file, file...)); tables != nil {
			require.Equal(t, tables, manifest.DecodeIndex(&run[1], manifest.EncodeIndex(&run[1], tables)))
		}
	})
}

func FuzzManifest(f *testing.F) {
	f.Add(sample.Encode())
	f.Fuzz(func(t *testing.T, file []byte) {
		if got, err := manifest.Decode(sample.Name, file); err == nil {
			require.Equal(t, sample, got)
		}
	})
}
