package engine

import (
	"errors"

	"kvwasm/kvcore/engine/migrate"
	"kvwasm/kvcore/engine/task"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/kverr"
)

// disk makes file calls for the current task, which waits for them.
type disk struct {
	db       *DB
	writing  int
	written  task.Signal
	reported map[string]bool
}

func (d *disk) do(op vfs.Op, path string, data []byte) *vfs.Call {
	call := &vfs.Call{Op: op, Path: path, Data: data}
	d.db.await(func(done func()) { d.db.Files.Start(call, done) })
	return call
}

// ReadFile returns nil if the file is missing.
func (d *disk) ReadFile(path string) ([]byte, error) {
	call := d.do(vfs.Read, path, nil)
	if errors.Is(call.Err, kverr.Missing) {
		return nil, nil
	}
	return call.Data, call.Err
}

// ListFolder returns nothing if the folder is missing.
func (d *disk) ListFolder(path string) ([]string, error) {
	call := d.do(vfs.List, path, nil)
	if errors.Is(call.Err, kverr.Missing) {
		return nil, nil
	}
	return call.Names, call.Err
}

const probe = "probe.tmp"

var errUnlisted = errors.New("the folder cannot be listed")

// listTop lists the namespace's own folder, and is certain of it. Android answers an I/O
// error with an empty list, which must not pass for a new namespace.
func (d *disk) listTop() ([]string, error) {
	switch call := d.do(vfs.List, "", nil); {
	case errors.Is(call.Err, kverr.Missing):
		return nil, nil
	case call.Err != nil || len(call.Names) > 0:
		return call.Names, call.Err
	}
	// A listing that works shows a file that was just written.
	probed := d.write(probe, []byte{0}) == nil
	names, err := d.ListFolder("")
	_ = d.do(vfs.Remove, probe, nil) // If it stays, it does no harm.
	switch {
	case err != nil || len(names) > 0:
		return names, err
	case probed:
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

func (d *disk) write(path string, content []byte) error {
	d.writing++
	err := d.do(vfs.Write, path, content).Err
	d.writing--
	d.db.loop.Notify(&d.written)
	return err
}

// removesAtOnce keeps the bridge busy without crowding out the app's own calls.
const removesAtOnce = 8

// remove removes files, or folders if their names have no extension.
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
