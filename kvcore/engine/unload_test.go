package engine_test

import (
	"bytes"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore/engine/enginetest"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/kverr"
)

// letGo hides the page for long enough.
func (r *rig) letGo() *rig {
	r.page.SetHidden(true)
	r.Wait(second)
	r.Until(func() bool { return !r.page.Owns() })
	r.Wait(10)
	return r
}

// unload ends the page with a put that it does not wait for.
func (r *rig) unload(key, value string) *rig {
	r.page.Unload(func() { r.startPut(key, value) })
	r.Wait(200)
	return r
}

func (r *rig) hints() map[string]string {
	hints := maps.Clone(r.Storage.Items)
	maps.DeleteFunc(hints, func(key, _ string) bool { return !strings.Contains(key, ":hint ") })
	return hints
}

func TestWritesAsThePageIsUnloaded(t *testing.T) {
	test(t, "are kept in order, though it has let go", func(t *testing.T, r *rig) {
		want := map[string]string{"early": "v", "k": "39", "for a day": "v"}
		r.put("deleted", "v").letGo().startPut("early", "v")
		r.page.Unload(func() {
			for i := range 40 {
				r.startPut("k", fmt.Sprint(i))
			}
			r.startWrite(deleteOf("deleted"))
			r.startWrite(putOf("for a day", "v", r.Seconds()+86400))
		})
		r.Wait(200)
		require.Equal(t, want, r.relaunch().flush().all())
		require.Empty(t, r.hints())
		r.Skew = year
		delete(want, "for a day")
		require.Equal(t, want, r.afterAWipe().all())
	})
	test(t, "so is one that waits for a large put of its key", func(t *testing.T, r *rig) {
		r.put("k", "old").startPut("k", large("k"))
		require.Equal(t, "new", r.unload("k", "new").relaunch().get("k"))
	})
	test(t, "so is one that fails as the page's file calls are cut off", func(t *testing.T, r *rig) {
		r.put("k", "old").letGo().page.SetUnloading(true)
		r.Fault = failing(enginetest.ErrIO)
		require.Error(t, r.wait(r.startPut("k", "new")).err)
		r.Fault = nil
		require.Equal(t, "new", r.relaunch().get("k"))
	})
	test(t, "and one that a later write of another key has overtaken", func(t *testing.T, r *rig) {
		r.put("a", "old").flush().Fault = func(call *vfs.Call) error {
			return map[bool]error{true: enginetest.ErrHang}[bytes.Contains(call.Data, []byte("<slow>"))]
		}
		r.startPut("a", large("slow"))
		r.startPut("a", "new")
		r.startPut("b", large("quick"))
		later := r.startPut("b", "new")
		r.page.SetUnloading(true)
		r.must(later)
		r.Wait(400)
		require.Len(t, r.hints(), 1)
		require.Equal(t, map[string]string{"a": "new", "b": "new"}, r.relaunch().all())
	})
	test(t, "and one made while a manifest was half written", func(t *testing.T, r *rig) {
		r.put("a", "1").flush().Wait(settled)
		r.put("a", "2").startPut("k", large("k"))
		r.unload("k", "saved").Files.Do(&vfs.Call{Op: vfs.Write, Path: "1000000009-1.manifest", Data: []byte("KVWM")})
		require.Equal(t, map[string]string{"a": "2", "k": "saved"}, r.relaunch().all())
		r.reported(kverr.BackupDamaged)
	})
	test(t, "the owner applies them as they arrive, and tells its watchers", func(t *testing.T, r *rig) {
		r.put("k", "old").letGo().page.Unload(func() { r.startPut("k", "late") })
		owner := r.other()
		require.Equal(t, "old", owner.get("k"))
		r.Wait(150)
		require.Equal(t, []any{"late", []string{"+k"}}, []any{owner.get("k"), owner.page.Changes})
	})
	test(t, "none is kept without a clear that came before it", func(t *testing.T, r *rig) {
		r.put("a:token", "old").letGo().page.Unload(func() {
			r.startClearPrefix("a:")
			r.startPut("a:user", "new")
			r.startPut("b", "kept")
			start(r.page.Clear)
			r.startPut("c", "new")
		})
		r.Wait(200)
		require.Equal(t, map[string]string{"a:token": "old", "b": "kept"}, r.relaunch().all())
	})
	test(t, "a flood of them takes no more than its share of the storage", func(t *testing.T, r *rig) {
		writes, _ := many(1000, 10)
		r.letGo().page.Unload(func() {
			for _, w := range writes {
				r.startWrite(w)
			}
		})
		r.Wait(200)
		require.Less(t, r.Storage.Used(), r.Sizes.Log)
		left := len(r.hints())
		require.Len(t, r.relaunch().all(), left)
		require.Greater(t, left, 50)
	})
	test(t, "they are kept with no room in the log or on the disk", func(t *testing.T, r *rig) {
		r.put("k", "old").letGo().unload("k", "new").fillStorage()
		r.fillDisk()
		require.Equal(t, "new", r.relaunch().get("k"))
		r.Files.Room = -1
		require.Equal(t, "new", r.flush().afterAWipe().get("k"))
	})
	test(t, "a kill does not bring one back over a later flush", func(t *testing.T, r *rig) {
		r.put("k", "old").letGo().unload("k", "hint").Wait(2 * second)
		r.relaunch().put("k", "new").flush().KillHard()
		require.NotEmpty(t, r.hints())
		require.Equal(t, "new", r.relaunch().get("k"))
		require.Empty(t, r.hints())
	})
	test(t, "nor over a clear, even one that could not read the files", func(t *testing.T, r *rig) {
		r.put("k", "old").letGo().unload("k", "secret").Wait(2 * second)
		r.Fault = failing(enginetest.ErrIO, vfs.Read)
		r.relaunch().must(start(r.page.Clear))
		require.Empty(t, r.hints())
		r.KillHard()
		r.Fault = nil
		require.Empty(t, r.relaunch().all())
	})
	test(t, "one that comes after another page's clear is kept", func(t *testing.T, r *rig) {
		unaware := r.other()
		unaware.get("k")
		unaware.letGo()
		r.must(start(r.page.Clear))
		unaware.unload("draft", "v")
		require.Equal(t, "v", r.get("draft"))
	})
	test(t, "a page that lives on makes them once, after its earlier calls", func(t *testing.T, r *rig) {
		get := r.put("k", "old").letGo().startGet("k")
		r.page.SetUnloading(true)
		put := r.startPut("k", "hint")
		r.Wait(2 * second)
		r.page.SetUnloading(false)
		require.Equal(t, []any{"old", nil, "hint"}, []any{get.value, put.err, r.get("k")})
		require.Empty(t, r.hints())
	})
	test(t, "one that comes back does not repeat what the owner has applied", func(t *testing.T, r *rig) {
		r.put("k", "old").letGo().page.SetUnloading(true)
		put, thaw, owner := r.startPut("k", "secret"), r.page.Freeze(), r.other()
		require.Equal(t, "secret", owner.get("k"))
		owner.must(start(owner.page.Clear))
		thaw()
		r.page.SetUnloading(false)
		r.must(put)
		require.Equal(t, missing, r.get("k"))
	})
	test(t, "it makes the rest itself, and leaves no copy", func(t *testing.T, r *rig) {
		put := r.letGo().startPut("k", "v")
		r.page.SetUnloading(true)
		require.Len(t, r.hints(), 1)
		r.page.SetUnloading(false)
		require.Empty(t, r.hints())
		r.must(put)
		require.Equal(t, "v", r.get("k"))
	})
	test(t, "none is kept after one that the storage has no room for", func(t *testing.T, r *rig) {
		r.put("k", "old").letGo().Storage.Quota = r.Storage.Used() + 500
		r.page.Unload(func() {
			r.startPut("photo", sized("photo", 1000))
			r.startPut("k", "names the photo")
		})
		r.Wait(200)
		require.Equal(t, map[string]string{"k": "old"}, r.relaunch().all())
	})
	test(t, "one that cannot be read is reported, and left for the next opening", func(t *testing.T, r *rig) {
		closing := r.other()
		closing.get("k")
		r.put("k", "old").Wait(settled)
		closing.page.Unload(func() { closing.startPut("k", "new") })
		r.Wait(50)
		require.Equal(t, "old", r.get("k"))
		scan := r.Storage.Calls
		r.Storage.Fails = func(call int) bool { return call > scan }
		r.Wait(200)
		r.Storage.Fails = nil
		r.reported(kverr.RestoreFailed)
		require.Equal(t, "new", r.relaunch().get("k"))
	})
	test(t, "a damaged one is reported", func(t *testing.T, r *rig) {
		for key := range r.put("k", "old").letGo().unload("k", "new").hints() {
			r.Storage.Items[key] += "!!"
		}
		require.Equal(t, "old", r.relaunch().get("k"))
		require.Contains(t, r.reported(kverr.BackupDamaged), "as it closed")
	})
}
