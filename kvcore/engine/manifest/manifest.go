// Package manifest is the form of a manifest, which names all the runs of a
// namespace, and of an index, which names the tables of a long run.
//
// Much depends on each, so its file holds it twice:
//
//	copy = "KVWM" | version u8 | its complement u8 | fields | checksum u32
//	file = copy | copy
package manifest

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/wal"
	"kvwasm/kvcore/engine/wire"
	"kvwasm/kvcore/kverr"
)

// A Manifest is one state of a namespace's files.
type Manifest struct {
	Name
	// Covers is the last log item that the runs include.
	Covers wal.Position
	// Origin is the epoch of the last clear, or 0.
	Origin uint64
	// Settled is the number of the manifest to fall back on, or 0 for data in an earlier format.
	Settled uint64
	// Unlogged is the number of the last manifest that brought changes which no log item has.
	Unlogged uint64
	// Time is when it was written, in seconds since the epoch.
	Time int64
	// Careful is the time by the careful clock, and Noticed a later one that is not yet believed.
	Careful, Noticed int64
	// Migrated says that records of an earlier format may be left in the storage.
	Migrated bool
	// Hints is the last hint that the runs include, of each of the latest pages that left any.
	Hints []wal.Position
	// Runs has the newest first.
	Runs []table.Run
}

// The backups of earlier releases had this signature with version 2, so those releases see a newer format.
const (
	magic          = "KVWM"
	version        = 3
	signatureBytes = 6
)

// Encode returns the manifest's file.
func (m *Manifest) Encode() []byte {
	if m.Empty {
		return nil
	}
	w := begin()
	w.Numbers(m.Covers.Epoch, m.Covers.Seq, m.Origin, m.Settled, m.Unlogged, uint64(m.Time), uint64(m.Careful), uint64(m.Noticed))
	w.Numbers(wire.Flag(m.Migrated), uint64(len(m.Hints)))
	for _, at := range m.Hints {
		w.Numbers(at.Epoch, at.Seq)
	}
	w.Numbers(uint64(len(m.Runs)))
	for _, run := range m.Runs {
		run.Encode(&w)
	}
	return seal(w, xxhash.Sum64String(m.Path()))
}

// Empty returns the manifest that an empty one's name stands for.
func Empty(name Name) *Manifest {
	return &Manifest{Name: name, Covers: wal.Position{Epoch: name.Stamp}, Origin: name.Stamp, Settled: name.Number}
}

// Decode fails with kverr.Damaged or kverr.NewerFormat.
func Decode(name Name, file []byte) (*Manifest, error) {
	if versionOf(file) > version {
		return nil, kverr.NewerFormat
	}
	r := open(file, xxhash.Sum64String(name.Path()))
	m := &Manifest{Name: name, Covers: wal.Position{Epoch: r.Number(), Seq: r.Number()}, Origin: r.Number(), Settled: r.Number()}
	m.Unlogged, m.Time, m.Careful, m.Noticed = r.Number(), int64(r.Number()), int64(r.Number()), int64(r.Number())
	m.Migrated = r.Number() != 0
	for count := r.Count(); len(m.Hints) < count && !r.Bad; {
		m.Hints = append(m.Hints, wal.Position{Epoch: r.Number(), Seq: r.Number()})
	}
	for count := r.Count(); len(m.Runs) < count && !r.Bad; {
		m.Runs = append(m.Runs, table.DecodeRun(&r))
	}
	if r.Bad {
		return nil, kverr.Damaged
	}
	return m, nil
}

// EncodeIndex returns the file of an index.
func EncodeIndex(index *table.Ref, tables table.Run) []byte {
	w := begin()
	tables.Encode(&w)
	return seal(w, uint64(index.ID))
}

// DecodeIndex returns nil if the file is damaged.
func DecodeIndex(index *table.Ref, file []byte) table.Run {
	r := open(file, uint64(index.ID))
	if tables := table.DecodeRun(&r); !r.Bad {
		return tables
	}
	return nil
}

// versionOf returns the version in a file's signature, or 0 if that is not sound.
func versionOf(file []byte) byte {
	if len(file) < signatureBytes || string(file[:4]) != magic || file[5] != ^file[4] {
		return 0
	}
	return file[4]
}

func begin() wire.Writer { return append([]byte(magic), version, ^byte(version)) }

func seal(content []byte, seed uint64) []byte {
	content = binary.LittleEndian.AppendUint32(content, wire.Checksum(seed, content))
	return append(content, content...)
}

// open returns a reader of the fields in the first sound copy.
func open(file []byte, seed uint64) wire.Reader {
	for _, p := range [2][]byte{file[:len(file)/2], file[len(file)/2:]} {
		if end := len(p) - 4; end >= signatureBytes && binary.LittleEndian.Uint32(p[end:]) == wire.Checksum(seed, p[:end]) {
			return wire.Reader{Rest: p[signatureBytes:end]}
		}
	}
	return wire.Reader{Bad: true}
}
