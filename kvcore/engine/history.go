package engine

import (
	"errors"
	"math"
	"slices"

	"kvwasm/kvcore/engine/manifest"
	"kvwasm/kvcore/engine/task"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/engine/wal"
)

// history is the manifests that are kept: the last settled one, the newest, and a few between.
type history struct {
	db   *DB
	kept []kept // the oldest first
	// stale are the manifests that must go before any file that they name.
	stale   []string
	highest uint64 // no manifest has a higher number
	// era changes when the runs are replaced by something that does not follow from them.
	era int
	// outdated says that the files need a new manifest, even if nothing has been put.
	outdated bool
	// fellBack says that a stale manifest is newer than the head. It must go before another is written, or it would seem to have settled.
	fellBack bool
	// cleared says that the files have yet to follow a clear.
	cleared bool
	earlier earlier

	writing task.Mutex
}

// A kept manifest with the Number 0 has no file. It stands for a namespace that is new, cleared or in an earlier format.
type kept struct {
	*manifest.Manifest
	settlesAt int64 // an uptime
}

// earlier is what is known of data in an earlier format.
type earlier struct {
	found bool     // when the namespace was opened
	left  bool     // and it has not been removed since
	blobs []vfs.ID // that it names, while it is the last settled state
}

const (
	// settleMs is about as long as a phone may take to write a file through to its disk.
	settleMs = 30_000
	// spacingMs is how soon after any flush there is a manifest that is kept until it settles.
	spacingMs = 10_000
	longAgo   = math.MinInt64 / 2
)

var (
	nothing = kept{&manifest.Manifest{}, longAgo}

	errOvertaken = errors.New("the files were cleared or replaced meanwhile")
)

func (h *history) head() *manifest.Manifest {
	if len(h.kept) == 0 {
		return nothing.Manifest
	}
	return h.kept[len(h.kept)-1].Manifest
}

func (h *history) nextName(stamp uint64, empty bool) manifest.Name {
	h.highest = max(h.highest+1, manifest.FirstNumber)
	return manifest.Name{Number: h.highest, Stamp: stamp, Empty: empty}
}

// prepare comes before any other file is written. It writes an empty manifest if
// there is none, so that files without a manifest always mean damage.
func (h *history) prepare() error {
	if h.head().Number != 0 || h.earlier.found {
		return nil
	}
	h.db.loop.Lock(&h.writing)
	defer h.db.loop.Unlock(&h.writing)
	if h.cleared {
		if err := h.purge(); err != nil {
			return err
		}
	}
	if h.head().Number != 0 {
		return nil
	}
	return h.writeEmpty()
}

func (h *history) writeEmpty() error {
	era, name := h.era, h.nextName(h.head().Origin, true)
	err := h.db.disk.write(name.Path(), nil)
	if err == nil && era != h.era {
		err = errOvertaken
	}
	if err == nil {
		h.adoptEmpty(name)
	}
	return err
}

func (h *history) adoptEmpty(name manifest.Name) {
	h.kept = []kept{{manifest.Empty(name), longAgo}}
	h.mark()
}

// mark brings the storage's marker up to date.
func (h *history) mark() {
	h.db.log.SetMarker(wal.Marker{Manifest: h.head().Number, Origin: h.head().Origin})
}

// commit writes the next manifest, which is the newest as edit leaves it. It does
// not wait after that, so the caller can make the memtable agree at the same moment.
func (h *history) commit(era int, edit func(*manifest.Manifest)) error {
	db := h.db
	if err := h.prepare(); err != nil {
		return err
	}
	db.loop.Lock(&h.writing)
	defer db.loop.Unlock(&h.writing)
	if era != h.era {
		return errOvertaken
	}
	if err := h.confirm(); err != nil {
		return err
	}
	if h.fellBack {
		if err := h.prune(); err != nil {
			return err
		}
		h.fellBack = false
	}
	var m manifest.Manifest
	err := db.sweeper.makingRoom(func() error {
		if era != h.era {
			return errOvertaken
		}
		m = *h.head()
		m.Name, m.Settled = h.nextName(uint64(uint32(db.log.Epoch>>epochShift)), false), h.kept[0].Number
		m.Time, m.Migrated = db.seconds(), h.earlier.found
		m.Careful, m.Noticed = db.carefulNow(), db.launch.noticed
		edit(&m)
		err := db.disk.write(m.Path(), m.Encode())
		if err != nil && db.disk.remove([]string{m.Path()}) != nil {
			// It may be whole all the same, and would then be the truth at the next opening.
			h.stale, h.outdated = append(h.stale, m.Path()), true
			db.flusher.chore.after(flushMs)
		}
		return err
	})
	if err == nil && era != h.era {
		err = errOvertaken
	}
	if err == nil {
		h.add(&m)
	}
	return err
}

func (h *history) add(m *manifest.Manifest) {
	settlesAt := h.db.Page.Uptime() + settleMs
	if last := len(h.kept) - 1; last > 0 && settlesAt-h.kept[last-1].settlesAt < spacingMs {
		h.stale, h.kept = append(h.stale, h.kept[last].Path()), h.kept[:last]
		h.db.sweeper.pruning.after(0)
	}
	h.kept, h.outdated = append(h.kept, kept{m, settlesAt}), false
	h.mark()
	h.db.merger.plan()
	h.db.sweeper.chore.after(sweepMs)
}

// settle drops the manifests before the last that has settled.
func (h *history) settle() {
	now := h.db.Page.Uptime()
	for len(h.kept) > 1 && h.kept[1].settlesAt <= now {
		if h.kept[0].Number != 0 {
			h.stale = append(h.stale, h.kept[0].Path())
		}
		h.kept, h.earlier.blobs = h.kept[1:], nil
	}
	if len(h.kept) > 1 {
		h.db.sweeper.chore.after(h.kept[1].settlesAt - now)
	}
}

// note takes a listing of the manifests. Those that are not kept are stale.
func (h *history) note(names []manifest.Name) {
	for _, name := range names {
		h.highest = max(h.highest, name.Number)
		known := slices.Contains(h.stale, name.Path())
		for _, k := range h.kept {
			known = known || k.Name == name
		}
		if !known {
			h.stale = append(h.stale, name.Path())
		}
	}
}

// prune removes the stale manifests.
func (h *history) prune() error {
	paths := h.stale
	if err := h.db.disk.remove(paths); err != nil {
		return err
	}
	var rest []string
	for _, path := range h.stale {
		if !slices.Contains(paths, path) {
			rest = append(rest, path)
		}
	}
	h.stale = rest
	return nil
}
