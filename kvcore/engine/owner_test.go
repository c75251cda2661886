package engine_test

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore/engine/blob"
	"kvwasm/kvcore/engine/enginetest"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/kverr"
)

func TestTwoPages(t *testing.T) {
	test(t, "an idle one brings back nothing old", func(t *testing.T, r *rig) {
		idle := r.other()
		idle.get("k")
		r.put("k", "old").Wipe()
		r.put("k", "new").flush().Wipe()
		r.Wait(settled)
		require.Equal(t, []string{"new", "new"}, []string{idle.get("k"), r.afterAWipe().get("k")})
	})
	test(t, "each sees the other's last write, even across a wipe, and with no long wait", func(t *testing.T, r *rig) {
		pages := []*rig{r, r.other()}
		for i := range 20 {
			pages[i%2].put("k", fmt.Sprint(i)).Wipe()
			require.Equal(t, fmt.Sprint(i), pages[1-i%2].get("k"))
		}
		require.Less(t, r.Now, int64(20*250))
	})
	test(t, "a busy one does not starve the other", func(t *testing.T, r *rig) {
		get := r.put("k", "v").other().startGet("k")
		for i := 0; !get.ended; i++ {
			r.put("large", large("l"))
			require.Less(t, i, 100)
		}
	})
	test(t, "one that keeps reading does not keep files from being freed", func(t *testing.T, r *rig) {
		reader := r.other()
		for i := 0; r.Now < 2*settled; i++ {
			r.put("k", large(fmt.Sprint("v", i))).Wait(200)
			reader.get("k")
		}
		require.Empty(t, r.mentions("v100"))
	})
	test(t, "one that is stuck keeps the lock, and the other is told so", func(t *testing.T, r *rig) {
		r.put("k", "v").Fault = failing(enginetest.ErrHang, vfs.Write)
		other := r.other()
		require.ErrorIs(t, r.wait(other.startPut("k", "lost")).err, kverr.Busy)
		r.Unhang()
		require.Equal(t, "v", other.get("k"))
	})
	test(t, "one that cannot flush does not let go of the only copy", func(t *testing.T, r *rig) {
		r.put("k", "v").Wipe()
		r.fillDisk()
		get := r.other().startGet("k")
		r.Wait(5 * second)
		r.Files.Room = -1
		require.Equal(t, "v", r.must(get).value)
		r.reported(kverr.BackupFailed)
	})
	test(t, "the last writes of one that dies are waited for", func(t *testing.T, r *rig) {
		other := r.other()
		other.get("k")
		r.put("k", "last").page.Crash()
		require.Equal(t, "last", other.get("k"))
	})
	test(t, "a launch or a reload pays no such wait", func(t *testing.T, r *rig) {
		r.put("k", "v").relaunch().get("k")
		require.Less(t, r.Now, int64(100))
	})
	test(t, "an item that comes too late is never applied", func(t *testing.T, r *rig) {
		r.put("k", "seen")
		seen := r.Storage.Keys()
		r.put("k", "late")
		late := map[string]string{}
		for key, item := range r.Storage.Items {
			late[key] = item
		}
		for key := range late {
			if key != seen[0] && key != seen[1] {
				delete(r.Storage.Items, key)
			}
		}
		require.Equal(t, "seen", r.relaunch().put("other", "v").get("k"))
		for key, item := range late {
			r.Storage.Items[key] = item
		}
		require.Equal(t, map[string]string{"k": "seen", "other": "v"}, r.relaunch().all())
	})
	test(t, "an upload outlasts the other's turn", func(t *testing.T, r *rig) {
		u, other := r.upload("k"), r.other()
		other.get("k")
		r.Wait(settled)
		require.NoError(t, r.commit(u))
		require.Len(t, other.get("k"), blob.PartBytes)
	})
	test(t, "a stream's files are kept for it until it ends, or its page falls silent", func(t *testing.T, r *rig) {
		ended, silent := r.put("a", large("a"), "b", large("b")).stream("a"), r.stream("b")
		r.other().delete("a").delete("b").Wait(settled)
		require.Equal(t, []string{large("a"), large("b")}, []string{r.next(ended).value, r.next(silent).value})
		ended.Close()
		r.Wait(2 * second)
		require.Empty(t, r.mentions("a"))
		r.page.Crash()
		r.Wait(6 * settled)
		require.Empty(t, r.mentions("b"))
	})
	test(t, "a long merge gives way, and ends all the same", func(t *testing.T, r *rig) {
		r.stock(4000, 10)
		pages := []*rig{r, r.other()}
		pages[1].get("key:00000")
		writes, want := many(4000, 20)
		r.must(r.startImport(true, writes[:3000]...))
		for _, w := range writes[3000:] {
			r.delete(string(w.Entry.Key))
			delete(want, string(w.Entry.Key))
		}
		r.put("key:03999+", large("old")).flush().delete("key:03999+")
		for i, end := 0, r.Now+2*settled; r.Now < end; i++ {
			began, key := r.Now, fmt.Sprintf("key:%05d", i*37%4000)
			require.Equal(t, cmp.Or(want[key], missing), pages[i%2].get(key))
			require.Less(t, r.Now-began, int64(second))
			r.Wait(100)
		}
		require.Empty(t, r.mentions("old"))
		require.Equal(t, want, r.afterAWipe().all())
	})
	test(t, "an upload is refused if its files have gone all the same", func(t *testing.T, r *rig) {
		u := r.upload("k")
		r.other().get("k")
		delete(r.Files.Files, r.paths(".part")[0])
		require.ErrorIs(t, r.commit(u), kverr.FileWrite)
	})
}

func TestLettingGo(t *testing.T) {
	test(t, "a hidden page flushes at once, lets go, and takes the namespace again when it is shown", func(t *testing.T, r *rig) {
		r.put("k", "v").page.SetHidden(true)
		r.Wait(100)
		require.NotEmpty(t, r.paths(".manifest"))
		r.Wait(3 * second)
		require.False(t, r.page.Owns())
		r.flush().page.SetHidden(false)
		r.Wait(100)
		require.True(t, r.startPut("k", "in pagehide").ended)
	})
	test(t, "a hidden page takes it for a moment to merge and sweep", func(t *testing.T, r *rig) {
		r.put("k", large("secret"), "other", "v").flush().delete("k").page.SetHidden(true)
		r.Wait(settled)
		require.Equal(t, []any{"", false}, []any{r.mentions("secret"), r.page.Owns()})
		r.Fault = func(call *vfs.Call) error { panic(call.Path) }
		r.Wait(settled)
	})
	test(t, "a page takes it again when the other has closed", func(t *testing.T, r *rig) {
		other := r.put("k", "v").other()
		other.put("k", "w").must(start(other.page.Close))
		r.Wait(2 * second)
		require.True(t, r.page.Owns())
	})
	test(t, "closing waits for earlier calls, flushes, and leaves nothing to run", func(t *testing.T, r *rig) {
		r.startPut("k", large("k"))
		r.must(start(r.page.Close))
		r.Fault = func(call *vfs.Call) error { panic(call.Path) }
		r.Wait(settled)
		r.Fault = nil
		require.Equal(t, large("k"), r.afterAWipe().get("k"))
	})
	test(t, "opening again in the middle of that is fine", func(t *testing.T, r *rig) {
		closing := start(r.put("k", "v").page.Close)
		r.put("k", "w").must(closing)
		require.True(t, r.page.Owns())
		require.Equal(t, "w", r.get("k"))
	})
}
