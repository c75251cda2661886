package engine

import (
	"errors"
	"slices"
	"strings"

	"kvwasm/kvcore/engine/migrate"
	"kvwasm/kvcore/engine/task"
	"kvwasm/kvcore/engine/vfs"
)

// sweeper removes the files that nothing names: no kept manifest, log item, view or stream.
// Such a file can never be named again, as each new one has a new ID.
type sweeper struct {
	db      *DB
	chore   chore
	pruning chore // only the stale manifests, which each commit would otherwise have to list
	running task.Mutex

	files  []knownFile // that have been written, or found in a listing
	known  map[string]bool
	listed bool     // since the namespace was taken
	held   []vfs.ID // by outputs, uploads and streams
}

type knownFile struct {
	path string
	id   vfs.ID
}

// sweepMs keeps sweeps apart, and out of the way of a launch.
const sweepMs = 1000

func (s *sweeper) init(db *DB) {
	s.db, s.known = db, map[string]bool{}
	s.chore.init(db, func() error { return s.sweep(false) })
	s.pruning.init(db, db.history.prune)
}

func (s *sweeper) note(path string, id vfs.ID) {
	if !s.known[path] {
		s.known[path], s.files = true, append(s.files, knownFile{path, id})
	}
}

// forget is for when the files that are known may be gone.
func (s *sweeper) forget() { s.files, s.known, s.listed = nil, map[string]bool{}, false }

func (s *sweeper) hold(id vfs.ID) { s.held = append(s.held, id) }

// holdNew returns the ID for some files that are yet to be written.
func (s *sweeper) holdNew() vfs.ID {
	id := vfs.ID(s.db.Page.Random() | 1) // 0 is no ID.
	s.hold(id)
	return id
}

func (s *sweeper) release(id vfs.ID) {
	s.held = withoutOne(s.held, id)
	if s.db.launch.begun {
		s.chore.after(sweepMs)
	}
	if s.db.owner.state == away {
		s.db.owner.post(present) // The owner has been leaving it alone.
	}
}

// makingRoom tries a write again after a sweep, and then after one for a full disk. No error says for sure that it is full.
func (s *sweeper) makingRoom(write func() error) error {
	err := write()
	for try := 0; try < 2 && err != nil && !errors.Is(err, errOvertaken); try++ {
		_ = s.sweep(try > 0) // The write says whether it helped.
		err = write()
	}
	return err
}

// sweep settles manifests, and removes what only older ones needed. On a full
// disk it also removes the large values that manifests still name, but that no read can reach.
func (s *sweeper) sweep(full bool) error {
	db, h := s.db, &s.db.history
	db.loop.Lock(&s.running)
	defer db.loop.Unlock(&s.running)
	if len(h.kept) == 0 || h.cleared {
		return nil // The purge removes everything.
	}
	if err := s.list(); err != nil {
		return err
	}
	h.settle()
	files, settled := s.files, h.kept[0].Manifest
	needed, err := s.needed(full)
	if err == nil {
		err = h.prune()
	}
	if err == nil && h.earlier.left && settled.Number != 0 {
		err = s.removeEarlier()
	}
	if err == nil {
		err = s.remove(files, needed, full)
	}
	for err == nil && db.log.Has(settled.Covers) && settled.Number != 0 {
		err = db.log.Trim(settled.Covers, trimAtOnce)
		s.chore.after(sweepMs) // They may have named large values.
		db.pause()
	}
	return err
}

// list finds the files that a kill has orphaned, or another page has written.
func (s *sweeper) list() error {
	if s.listed {
		return nil
	}
	for _, root := range [...]string{vfs.Tables, vfs.Values} {
		folders, err := s.db.disk.list(root)
		for i := 0; err == nil && i < len(folders); i++ {
			var names []string
			if !vfs.ParseName(folders[i], "", make([]uint64, 1)) {
				continue // Such as a .DS_Store, which cannot be listed.
			}
			names, err = s.db.disk.list(root + "/" + folders[i])
			for _, name := range names {
				if id, ours := vfs.IDOf(name); ours {
					s.note(root+"/"+folders[i]+"/"+name, id)
				}
			}
		}
		if err != nil {
			return err
		}
	}
	// The last items of a page that let go may have arrived after a clear had looked for them.
	_ = s.db.log.RemoveBefore(s.db.history.head().Origin) // The next opening removes them too.
	s.listed = true
	return nil
}

// needed returns the IDs that are named at this moment.
func (s *sweeper) needed(full bool) (map[vfs.ID]bool, error) {
	db, set := s.db, map[vfs.ID]bool{}
	if len(db.views) > 0 {
		s.chore.after(sweepMs) // They will not say when they are done.
	}
	for _, id := range append(db.owner.peers.holds(db), s.held...) {
		set[id] = true
	}
	// Views keep their memtables as they are now, while the files are read.
	var readable, kept []*View
	for _, v := range db.views {
		readable = append(readable, db.view(v.runs, v.mems...))
	}
	readable = append(readable, db.view(db.history.head().Runs, db.flusher.deleting(), db.mem))
	for _, k := range db.history.kept {
		kept = append(kept, db.view(k.Runs))
	}
	if !full {
		db.log.Blobs(set)
		for _, id := range db.history.earlier.blobs {
			set[id] = true
		}
	}

	var err error
	for i, v := range append(readable, kept...) {
		if err == nil {
			err = v.addNamed(set, !full)
		}
		if err == nil && full && i < len(readable) {
			err = v.addReachable(set)
		}
		v.close()
	}
	return set, err
}

// remove removes those of the files that are not needed. More may have become known since.
func (s *sweeper) remove(files []knownFile, needed map[vfs.ID]bool, full bool) error {
	var paths []string
	for _, f := range files {
		if !needed[f.id] {
			paths = append(paths, f.path)
		}
	}
	// Only the log may know that a large value was deleted, and a kill can take its last second.
	if full && slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, vfs.Values) }) {
		s.db.await(func(done func()) { s.db.Page.After(lateItemsMs, done) })
	}
	if err := s.db.disk.remove(paths); err != nil {
		return err
	}
	for _, path := range paths {
		delete(s.known, path)
	}
	var rest []knownFile
	for _, f := range s.files {
		if s.known[f.path] {
			rest = append(rest, f)
		}
	}
	s.files = rest
	return nil
}

func (s *sweeper) removeEarlier() error {
	files, err := s.db.disk.ListFolder("")
	if err == nil {
		err = s.db.disk.remove(migrate.Files(files))
	}
	if err == nil {
		err = s.db.earlier.RemoveRecords()
	}
	s.db.history.earlier.left = err != nil
	s.db.history.mark() // The records may have left no room for it.
	return err
}
