package table

import (
	"math"

	"kvwasm/kvcore/engine/blob"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/engine/wire"
)

// A Ref names a table, or an index of tables, and says enough of it that most work need not read it.
type Ref struct {
	ID         vfs.ID
	Index      bool
	First, End []byte // its keys are from First to just before End

	KeyBytes   int // the size of the file of keys
	ApartBytes int // the size of the value files
	ValueFiles int

	Keys, ValueBytes int   // of its puts
	Deletes          bool  // it has a tombstone
	Earliest         int64 // the earliest expiration, or 0
	Blobs            []blob.Blob
}

// A Run is tables that do not overlap, in order.
type Run []Ref

// Path returns the path of the file of keys, or of the index.
func (r *Ref) Path() string {
	if r.Index {
		return r.ID.Path(vfs.Tables, 0, ".index")
	}
	return r.ID.Path(vfs.Tables, 0, ".table")
}

// ValuePath returns the path of a value file.
func (r *Ref) ValuePath(file int) string { return valuePath(r.ID, file) }

func valuePath(id vfs.ID, file int) string { return id.Path(vfs.Tables, file, ".values") }

// ExpiresBy reports whether any of its entries has expired by a second.
func (r *Ref) ExpiresBy(now int64) bool { return r.Earliest != 0 && r.Earliest <= now }

func (r *Ref) expect(expiration int64) {
	if expiration != 0 && !r.ExpiresBy(expiration) {
		r.Earliest = expiration
	}
}

// Summary returns the range, sizes, tombstones and expiry of a whole run, which must not be empty.
func (run Run) Summary() Ref {
	all := Ref{First: run[0].First, End: run[len(run)-1].End}
	for i := range run {
		all.KeyBytes += run[i].KeyBytes
		all.ApartBytes += run[i].ApartBytes
		all.Deletes = all.Deletes || run[i].Deletes
		all.expect(run[i].Earliest)
	}
	return all
}

// Encode writes a run.
func (run Run) Encode(w *wire.Writer) {
	w.Numbers(uint64(len(run)))
	for i := range run {
		r := &run[i]
		w.Bytes(r.First)
		w.Bytes(r.End)
		w.Numbers(uint64(r.ID), wire.Flag(r.Index), uint64(r.KeyBytes), uint64(r.ApartBytes), uint64(r.ValueFiles),
			uint64(r.Keys), uint64(r.ValueBytes), wire.Flag(r.Deletes), uint64(r.Earliest), uint64(len(r.Blobs)))
		for _, b := range r.Blobs {
			w.Numbers(uint64(b.ID), uint64(b.Size))
		}
	}
}

// DecodeRun reads what [Run.Encode] wrote. An empty run is bad.
func DecodeRun(r *wire.Reader) (run Run) {
	for count := r.Count(); len(run) < count && !r.Bad; {
		ref := Ref{First: r.Bytes(), End: r.Bytes(), ID: vfs.ID(r.Number()), Index: r.Number() != 0}
		ref.KeyBytes, ref.ApartBytes, ref.ValueFiles = r.UpTo(math.MaxInt), r.UpTo(math.MaxInt), r.UpTo(math.MaxInt16)
		ref.Keys, ref.ValueBytes = r.UpTo(math.MaxInt), r.UpTo(math.MaxInt)
		ref.Deletes, ref.Earliest = r.Number() != 0, int64(r.Number())
		for blobs := r.Count(); len(ref.Blobs) < blobs && !r.Bad; {
			ref.Blobs = append(ref.Blobs, blob.Blob{ID: vfs.ID(r.Number()), Size: r.UpTo(math.MaxInt32)})
		}
		run = append(run, ref)
	}
	r.Bad = r.Bad || len(run) == 0
	return run
}
