package vfs_test

import (
	"path"
	"testing"

	"github.com/stretchr/testify/assert"

	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/kverr"
)

func TestAPathNamesItsID(t *testing.T) {
	const id = vfs.ID(33<<32 | 7)
	assert.Equal(t, "values/1/33-7-2.part", id.Path(vfs.Values, 2, ".part"))
	found, ours := vfs.IDOf(path.Base(id.Path(vfs.Tables, 0, ".table")))
	assert.Equal(t, []any{id, true}, []any{found, ours})
	for _, name := range []string{"", ".DS_Store", "1-2.part", "1-2-3-4.part", "01-2-3.part", "1-2-3 copy.part"} {
		_, ours := vfs.IDOf(name)
		assert.False(t, ours, name)
	}
}

func TestAFullMemoryKeepsWhatFitted(t *testing.T) {
	m := vfs.NewMemory()
	do := func(op vfs.Op, path, data string) *vfs.Call {
		call := &vfs.Call{Op: op, Path: path, Data: []byte(data)}
		m.Do(call)
		return call
	}
	assert.Equal(t, kverr.Missing, do(vfs.List, "", "").Err)
	m.Room = 3
	assert.Equal(t, vfs.ErrNoSpace, do(vfs.Write, "a/b/c", "12345").Err)
	assert.Equal(t, []string{"b"}, do(vfs.List, "a", "").Names)
	assert.Equal(t, "123", string(do(vfs.Read, "a/b/c", "").Data))
	do(vfs.RemoveAll, "a", "")
	assert.Equal(t, kverr.Missing, do(vfs.Read, "a/b/c", "").Err)
}
