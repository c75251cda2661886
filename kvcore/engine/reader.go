package engine

import (
	"bytes"
	"slices"

	"kvwasm/kvcore/engine/blob"
	"kvwasm/kvcore/engine/manifest"
	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/task"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/kverr"
)

// reader reads files and checks them. An error is always the files', and says nothing of what they hold.
type reader struct {
	db      *DB
	cache   cache
	loading []fileKey
	loaded  task.Signal
}

// A condition is what reading a file has proved.
type condition uint8

const (
	sound   condition = iota
	damaged           // some of its bytes have changed
	torn              // it is short or partly blank, as after a power cut
	absent
)

// read gives a file to check, and returns its condition. It should have at least size bytes.
func (r *reader) read(path string, size int, check func(data []byte) bool) (condition, error) {
	if call := r.db.disk.do(vfs.Fetch, path, nil); call.Err == nil && check(call.Data) {
		return sound, nil
	}
	data, err := r.db.disk.ReadFile(path)
	if err != nil || check(data) {
		return sound, r.db.failed(kverr.FileRead, "read a file in", err)
	}
	if data == nil {
		return absent, nil
	}
	if len(data) < size || hasBlankBlock(data) {
		return torn, nil
	}
	return damaged, nil
}

// hasBlankBlock looks for what some file systems leave of a block that never reached the disk.
func hasBlankBlock(data []byte) bool {
	const blockBytes = 4096
	for ; len(data) > 0; data = data[min(blockBytes, len(data)):] {
		if block := data[:min(blockBytes, len(data))]; bytes.Count(block, []byte{0}) == len(block) {
			return true
		}
	}
	return false
}

// load reads a file unless the cache has it. A sound one stays there, if keep is set.
func (r *reader) load(key fileKey, keep bool, path func() string, size int, check func(*file, []byte) bool) (*file, error) {
	for keep && slices.Contains(r.loading, key) {
		r.db.loop.Wait(&r.loaded)
	}
	if f := r.cache.get(key, r.db.Sizes.Cache); f != nil {
		return f, nil
	}
	r.loading = append(r.loading, key)
	f := &file{fileKey: key}
	var err error
	f.condition, err = r.read(path(), size, func(data []byte) bool {
		f.bytes = len(data)
		return check(f, data)
	})
	r.loading = withoutOne(r.loading, key)
	r.db.loop.Notify(&r.loaded)
	if err == nil && keep && f.condition == sound {
		r.cache.add(f, r.db.Sizes.Cache)
	}
	return f, err
}

// open reads a table or an index. An index that is lost comes as a table, all of whose range is damaged.
func (r *reader) open(ref *table.Ref, keep bool) (*file, error) {
	return r.load(fileKey{id: ref.ID}, keep || ref.Index, ref.Path, ref.KeyBytes, func(f *file, data []byte) bool {
		if ref.Index {
			f.index = manifest.DecodeIndex(ref, data)
			if f.index != nil {
				f.table, f.bytes = nil, 2*len(data)
				return true
			}
			data = nil
		}
		f.table = table.Decode(ref, data)
		return f.table.Sound
	})
}

// value returns an entry's value from its value file, or nil if it is damaged. It leaves
// that file in last, where a walk finds it again even if the cache does not keep it.
func (r *reader) value(e *table.Entry, last **file, keep bool) ([]byte, error) {
	key := fileKey{e.Place.Table, e.Place.File + 1}
	check := func(f *file, data []byte) bool {
		f.values = data
		return e.ValueIn(data) != nil
	}
	size := int(e.Place.At) + e.Size
	if *last == nil || (*last).fileKey != key {
		f, err := r.load(key, keep, e.Place.Path, size, check)
		if err != nil {
			return nil, err
		}
		*last = f
	}
	if value := e.ValueIn((*last).values); value != nil || (*last).condition >= torn {
		return value, nil
	}
	// The file was checked for another value's sake, so this one has had only the quick read.
	f := &file{fileKey: key}
	var err error
	if f.condition, err = r.read(e.Place.Path(), size, func(data []byte) bool { return check(f, data) }); err != nil {
		return nil, err
	}
	*last = f
	return e.ValueIn(f.values), nil
}

// part returns a piece of a large value, or nil if it is damaged.
func (r *reader) part(b blob.Blob, part int) (piece []byte, found condition, err error) {
	found, err = r.read(b.Path(part), b.PartSize(part)+blob.TrailerBytes, func(data []byte) bool {
		piece = b.Open(part, data)
		return piece != nil
	})
	return piece, found, err
}

// tables calls visit for each index of a run, and for each table.
func (r *reader) tables(run table.Run, visit func(*table.Ref) error) error {
	for i := range run {
		if err := visit(&run[i]); err != nil {
			return err
		}
		if !run[i].Index {
			continue
		}
		f, err := r.open(&run[i], true)
		if err == nil {
			err = r.tables(f.index, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
