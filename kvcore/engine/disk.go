package engine

import (
	"errors"
	"strings"

	"kvwasm/kvcore/engine/migrate"
	"kvwasm/kvcore/engine/task"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/kverr"
)

// disk makes file calls for the current task, which waits for them.
type disk struct {
	db        *DB
	running   [vfs.RemoveAll + 1]int // by kind
	onFolders int                    // the calls on a whole folder that wait or run
	ended     task.Signal
	reported  map[string]bool
}

// do keeps listings, removals of files and removals of folders apart. The plugin looks at each
// file of a folder, and fails if one has gone meanwhile, perhaps as if the folder had.
func (d *disk) do(op vfs.Op, path string, data []byte) *vfs.Call {
	onFolder := op == vfs.List || op == vfs.RemoveAll
	if onFolder {
		d.onFolders++
	}
	for op == vfs.Remove && d.onFolders > 0 ||
		onFolder && d.running[vfs.Remove]+d.running[vfs.List]+d.running[vfs.RemoveAll] > d.running[op] {
		d.db.loop.Wait(&d.ended)
	}
	call := &vfs.Call{Op: op, Path: path, Data: data}
	d.running[op]++
	d.db.await(func(done func()) { d.db.Files.Start(call, done) })
	d.running[op]--
	if onFolder {
		d.onFolders--
	}
	d.db.loop.Notify(&d.ended)
	return call
}

// awaitNone waits until no call of a kind is running.
func (d *disk) awaitNone(op vfs.Op) {
	for d.running[op] > 0 {
		d.db.loop.Wait(&d.ended)
	}
}

// ReadFile returns nil if the file is missing.
func (d *disk) ReadFile(path string) ([]byte, error) {
	call := d.do(vfs.Read, path, nil)
	if errors.Is(call.Err, kverr.Missing) {
		return nil, nil
	}
	if call.Data == nil {
		return []byte{}, call.Err
	}
	return call.Data, call.Err
}

// list returns nothing if the folder is missing, and perhaps if it cannot be read.
func (d *disk) list(path string) ([]string, error) {
	call := d.do(vfs.List, path, nil)
	if errors.Is(call.Err, kverr.Missing) {
		return nil, nil
	}
	return call.Names, call.Err
}

var errUnlisted = errors.New("the folder cannot be listed")

// ListFolder is certain of its answer. Android answers an I/O error with an
// empty list, which must not pass for a new namespace.
func (d *disk) ListFolder(path string) ([]string, error) {
	switch call := d.do(vfs.List, path, nil); {
	case errors.Is(call.Err, kverr.Missing):
		return nil, nil
	case call.Err != nil || len(call.Names) > 0:
		return call.Names, call.Err
	}
	// A listing that works shows a file that was just written.
	probe := strings.TrimPrefix(path+"/probe.tmp", "/")
	probed := d.write(probe, []byte{0}) == nil
	names, err := d.list(path)
	_ = d.do(vfs.Remove, probe, nil) // If it stays, it does no harm.
	switch {
	case err != nil || len(names) > 0:
		return names, err
	case probed || path != "":
		return nil, errUnlisted
	}
	// The disk may be full. Then the folder is empty if those that would be in it are missing.
	for _, folder := range [...]string{vfs.Tables, vfs.Values, migrate.Shards} {
		if !errors.Is(d.do(vfs.List, folder, nil).Err, kverr.Missing) {
			return nil, errUnlisted
		}
	}
	return nil, nil
}

func (d *disk) write(path string, content []byte) error { return d.do(vfs.Write, path, content).Err }

// removesAtOnce keeps the bridge busy without crowding out the app's own calls.
const removesAtOnce = 8

// remove removes files, and whole folders.
func (d *disk) remove(paths []string) error {
	return d.db.loop.Each(len(paths), removesAtOnce, func(i int) error {
		if paths[i] == vfs.Tables || paths[i] == vfs.Values || paths[i] == migrate.Shards {
			return d.do(vfs.RemoveAll, paths[i], nil).Err
		}
		return d.do(vfs.Remove, paths[i], nil).Err
	})
}

// Pause lets the page run, if it is time to.
func (d *disk) Pause() { d.db.pause() }

// Report tells of each trouble once.
func (d *disk) Report(err error) {
	if d.reported == nil {
		d.reported = map[string]bool{}
	}
	if !d.reported[err.Error()] {
		d.reported[err.Error()] = true
		d.db.Page.Report(err)
	}
}
