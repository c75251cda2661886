package engine_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore/engine"
	"kvwasm/kvcore/engine/enginetest"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/kverr"
)

func TestOneTruth(t *testing.T) {
	test(t, "a wipe costs nothing, under a running app or after a flush", func(t *testing.T, r *rig) {
		r.put("flushed", "1").flush().put("not yet", "2").Wipe()
		require.Equal(t, map[string]string{"flushed": "1", "not yet": "2"}, r.all())
		require.Len(t, r.flush().afterAWipe().all(), 2)
	})
	test(t, "the flush comes unasked", func(t *testing.T, r *rig) {
		r.put("k", "v").Wait(second)
		require.Equal(t, "v", r.afterAWipe().get("k"))
	})
	test(t, "a storage that has gone back does not outrank the files, however slow they are", func(t *testing.T, r *rig) {
		r.put("k", "old").Wait(2 * second)
		r.put("k", "new").flush().KillHard()
		r.relaunch().Fault = failing(enginetest.ErrHang)
		require.NoError(t, r.Await(r.page.Open), "opening gives up waiting")
		get := r.startGet("k")
		r.Wait(60 * second)
		require.False(t, get.ended)
		r.Unhang()
		require.Equal(t, "new", r.must(get).value)
	})
	test(t, "the storage of an origin that comes back is not believed", func(t *testing.T, r *rig) {
		r.put("k", "old", "deleted", "old").flush()
		abandoned := maps.Clone(r.Storage.Items)
		r.afterAWipe().put("k", "new").delete("deleted").flush()
		r.Storage.Items = abandoned
		require.Equal(t, map[string]string{"k": "new"}, r.relaunch().all())
	})
	test(t, "the log is replayed only up to its first gap", func(t *testing.T, r *rig) {
		r.put("a", "1", "b", "2", "c", "3")
		for key, item := range r.Storage.Items {
			if strings.HasSuffix(key, "-2") {
				r.Storage.Items[key] = item[:len(item)-2] + "3\x00"
			}
		}
		require.Equal(t, map[string]string{"a": "1"}, r.relaunch().all())
		require.Contains(t, r.reported(kverr.BackupDamaged), "the last 2 write(s)")
		require.Len(t, r.relaunch().all(), 1, "it is reported once")
	})
	test(t, "a newer format is refused and left alone, until a clear", func(t *testing.T, r *rig) {
		r.Files.Do(&vfs.Call{Op: vfs.Write, Path: "2000000000-1.manifest", Data: []byte("KVWM\x04\xfb")})
		require.ErrorIs(t, r.Await(r.page.Open), kverr.NewerFormat)
		require.ErrorIs(t, r.wait(r.startPut("k", "v")).err, kverr.NewerFormat)
		require.Len(t, r.Paths(), 1)
		r.must(start(r.page.Clear))
		require.Equal(t, "v", r.put("k", "v").flush().afterAWipe().get("k"))
	})
}

func TestAPut(t *testing.T) {
	test(t, "is one item, stored before the call returns", func(t *testing.T, r *rig) {
		r.get("k")
		calls := r.Storage.Calls
		require.True(t, r.startPut("k", "\xff bytes").ended)
		require.Equal(t, calls+1, r.Storage.Calls)
		require.Equal(t, "\xff bytes", r.relaunch().get("k"))
	})
	test(t, "goes by a manifest if the storage is full, and many share one", func(t *testing.T, r *rig) {
		r.fillStorage()
		var calls []*outcome
		for i := range 50 {
			calls = append(calls, r.startPut(fmt.Sprint(i), "v"))
		}
		for _, o := range calls {
			r.must(o)
		}
		require.Less(t, len(r.paths(".manifest")), 4)
		require.Len(t, r.delete("7").relaunch().all(), 49)
	})
	test(t, "fails whole if the disk is full too", func(t *testing.T, r *rig) {
		r.put("k", "old").Wait(settled)
		r.fillStorage()
		r.fillDisk()
		for _, value := range []string{"new", large("new")} {
			require.ErrorIs(t, r.wait(r.startPut("k", value)).err, kverr.FileWrite)
		}
		require.Equal(t, []string{"old", "old"}, []string{r.get("k"), r.relaunch().get("k")})
	})
	test(t, "works at a first launch on a full disk", func(t *testing.T, r *rig) {
		r.fillDisk()
		require.ErrorIs(t, r.Await(r.put("k", "v").page.Flush), kverr.BackupFailed)
		require.Equal(t, "v", r.relaunch().get("k"))
		r.Files.Room = -1
		r.Wait(second)
		require.Equal(t, "v", r.afterAWipe().get("k"))
		r.reported(kverr.BackupFailed)
	})
	test(t, "keeps the log to its share", func(t *testing.T, r *rig) {
		for i := range 400 {
			r.put(fmt.Sprint(i), sized("v", 200))
			require.Less(t, r.Storage.Used()/2, r.Sizes.Log+400)
		}
		require.Len(t, r.relaunch().all(), 400)
	})
}

func TestOrder(t *testing.T) {
	test(t, "calls on one key keep it, and a scan comes after them", func(t *testing.T, r *rig) {
		r.get("k")
		r.startPut("k", large("one"))
		first := r.startGet("k")
		r.startPut("k", large("two"))
		scan, second := r.startScan(), r.startGet("k")
		require.Equal(t, []string{large("one"), large("two"), large("two")}, []string{r.must(first).value, r.must(second).value, r.must(scan).all["k"]})
	})
	test(t, "no call waits for another key's files", func(t *testing.T, r *rig) {
		all := r.stock(100, 10)
		r.relaunch().put("dirty", "v").Fault = failing(enginetest.ErrHang, vfs.Write)
		stuck := []*outcome{start(r.page.Flush), r.startImport(true, putOf("imported", "v", 0)), r.startScan()}
		for i := range 20 {
			stuck = append(stuck, r.startPut(fmt.Sprint("large", i), large("l")))
		}
		imported := r.startGet("imported")
		require.Equal(t, all["key:00007"], r.get("key:00007"))
		require.Equal(t, "v", r.put("small", "v").get("small"))
		require.False(t, imported.ended)
		r.Unhang()
		for _, o := range stuck {
			r.must(o)
		}
		require.Equal(t, "v", r.must(imported).value)
	})
	test(t, "a clear of a prefix holds up only that prefix", func(t *testing.T, r *rig) {
		r.put("p:1", "v").Fault = failing(enginetest.ErrHang, vfs.Write)
		r.startPut("large", large("l"))
		clearing, cleared := r.startClearPrefix("p:"), r.startGet("p:1")
		require.True(t, r.startPut("other", "v").ended)
		r.Unhang()
		require.Equal(t, missing, r.must(cleared).value)
		r.must(clearing)
	})
	test(t, "a write after an import ranks above it, and one before it below", func(t *testing.T, r *rig) {
		r.startPut("before", "put")
		im := r.startImport(true, putOf("before", "imported", 0), putOf("after", "imported", 0))
		r.put("after", "put").must(im)
		require.Equal(t, map[string]string{"before": "imported", "after": "put"}, r.relaunch().all())
	})
	test(t, "an upload takes its place when it ends", func(t *testing.T, r *rig) {
		u := r.page.Upload()
		r.put("k", "put")
		r.must(start(func(done func(error)) { u.Commit(putOf("k", "streamed", 0), done) }))
		require.Equal(t, "streamed", r.get("k"))
	})
}

func TestAFailedReadProvesNothing(t *testing.T) {
	for name, fault := range map[string]func(*vfs.Call) error{
		"errors":          failing(enginetest.ErrIO),
		"errors of reads": failing(enginetest.ErrIO, vfs.Read, vfs.Fetch),
		"empty listings":  failing(enginetest.ErrEmptyListing, vfs.List),
		"empty listings, and errors": func(call *vfs.Call) error {
			return map[bool]error{true: enginetest.ErrEmptyListing, false: enginetest.ErrIO}[call.Op == vfs.List]
		},
	} {
		test(t, "at opening: "+name, func(t *testing.T, r *rig) {
			r.stock(3, 10)
			r.put("k", large("k")).flush().afterAWipe().Fault = fault
			require.ErrorIs(t, r.wait(r.startPut("k", "new")).err, kverr.RestoreFailed)
			r.Wait(settled)
			r.Fault = nil
			require.Equal(t, large("k"), r.get("k"))
		})
	}
	test(t, "to a read, a merge or a sweep", func(t *testing.T, r *rig) {
		all := r.stock(100, 300)
		r.relaunch().put("key:00050", all["key:00050"]).Fault = failing(enginetest.ErrIO, vfs.Read, vfs.Fetch)
		require.ErrorIs(t, r.wait(r.startGet("key:00007")).err, kverr.FileRead)
		r.Wait(settled)
		r.Fault = nil
		r.reported(kverr.FileRead)
		r.Wait(2 * settled)
		require.Equal(t, all, r.afterAWipe().all())
	})
	test(t, "and neither does a quick read that gives other bytes", func(t *testing.T, r *rig) {
		all := r.stock(50, 300)
		r.relaunch().Fault = failing(kverr.Missing, vfs.Fetch)
		require.Equal(t, all, r.all())
	})
}

func TestAPowerCut(t *testing.T) {
	quickFlushes := func(r *rig) map[string]string {
		all := r.stock(51, 10)
		for i := range 40 {
			r.put(fmt.Sprint("later", i), "v").flush()
		}
		r.Wait(2 * second)
		return all
	}
	for _, reboot := range []int64{5 * second, 300 * second} {
		test(t, fmt.Sprintf("leaves the settled state, %d ms later", reboot), func(t *testing.T, r *rig) {
			all := quickFlushes(r)
			r.Stop()
			r.Files.CutPower(r.Now-30*second, func(path string) bool { return !strings.HasSuffix(path, ".manifest") })
			r.Wait(reboot)
			require.Equal(t, all, r.afterAWipe().all())
			require.Contains(t, r.reported(kverr.BackupDamaged), "went back to its state of")
		})
	}
	test(t, "after writes have failed still leaves the settled state", func(t *testing.T, r *rig) {
		all := quickFlushes(r)
		r.Files.Room = r.Files.Used() + 100
		require.Error(t, r.wait(r.startPut("large", large("l"))).err)
		r.Files.Room = -1
		r.CutPower(100)
		require.Equal(t, all, r.afterAWipe().all())
		r.reported(kverr.BackupDamaged)
	})
	test(t, "that follows another does not land on what the first tore", func(t *testing.T, r *rig) {
		all := r.stock(20, 10)
		cut := func() {
			r.Stop()
			r.Files.CutPower(r.Now-30*second, func(path string) bool { return !strings.HasSuffix(path, ".manifest") })
			r.Wait(60 * second)
		}
		r.put("first", "v").flush()
		cut()
		r.afterAWipe().put("second", "v").flush()
		r.relaunch().get("second")
		r.Wait(2 * second)
		cut()
		require.Equal(t, all, r.afterAWipe().all())
		r.reported(kverr.BackupDamaged)
	})
	test(t, "costs nothing that the log still has", func(t *testing.T, r *rig) {
		quickFlushes(r)
		r.CutPower(100)
		require.Len(t, r.relaunch().all(), 91)
		require.Contains(t, r.reported(kverr.BackupDamaged), "40 later write(s) were recovered")
	})
	test(t, "does not keep what came after an import that it took", func(t *testing.T, r *rig) {
		all := r.stock(3, 10)
		r.must(r.startImport(true, putOf("seed", "v", 0)))
		r.relaunch().put("seeded", "true").Wait(2 * second)
		r.CutPower(100)
		require.Equal(t, all, r.relaunch().all())
		r.reported(kverr.BackupDamaged)
	})
	for name, tear := range map[string]func(data []byte) []byte{
		"empty": func([]byte) []byte { return nil },
		"blank": func(data []byte) []byte { return make([]byte, len(data)) },
	} {
		test(t, "gives the old value for a large one that is "+name, func(t *testing.T, r *rig) {
			r.put("k", "old").Wait(settled)
			r.put("k", large("new")).Stop()
			path := r.paths(".part")[0]
			r.Files.Files[path] = vfs.File{Data: tear(r.Files.Files[path].Data)}
			require.Equal(t, "old", r.relaunch().get("k"))
			r.reported(kverr.BackupDamaged)
		})
	}
}

func TestLostFilesAreReported(t *testing.T) {
	for name, running := range map[string]bool{"between launches": false, "under a running app": true} {
		replace := func(r *rig, files map[string]vfs.File) {
			if r.Files.Files = files; !running {
				r.relaunch()
			}
		}
		test(t, "deleted "+name, func(t *testing.T, r *rig) {
			r.stock(20, 10)
			replace(r, map[string]vfs.File{})
			r.put("k", "v").flush()
			require.Contains(t, r.reported(kverr.BackupDamaged), "its first state")
			require.Equal(t, map[string]string{"k": "v"}, r.afterAWipe().all())
		})
		test(t, "replaced by older ones "+name, func(t *testing.T, r *rig) {
			r.put("k", "old").Wait(settled)
			older := maps.Clone(r.Files.Files)
			r.put("k", "new").Wait(settled)
			replace(r, older)
			r.flush()
			require.Contains(t, r.reported(kverr.BackupDamaged), "its state of 2")
			require.Equal(t, []string{"old", "old"}, []string{r.get("k"), r.afterAWipe().get("k")})
		})
	}
	test(t, "with no storage either", func(t *testing.T, r *rig) {
		r.stock(20, 10)
		delete(r.Files.Files, r.paths(".manifest")[0])
		require.Empty(t, r.afterAWipe().all())
		r.reported(kverr.BackupDamaged)
	})
	test(t, "a running app writes a lost manifest again", func(t *testing.T, r *rig) {
		all := r.stock(20, 10)
		delete(r.Files.Files, r.paths(".manifest")[0])
		require.Equal(t, all, r.flush().afterAWipe().all())
	})
	test(t, "an unflushed large value that went with them is damaged, and no more", func(t *testing.T, r *rig) {
		r.put("old", "v").flush().put("large", large("l"), "small", "v")
		r.Files.Files = map[string]vfs.File{}
		require.Equal(t, map[string]string{"large": damaged, "small": "v"}, r.flush().afterAWipe().all())
		r.reported(kverr.BackupDamaged)
	})
}

func TestDamage(t *testing.T) {
	for name, size := range map[string]int{"tiny": 20, "apart": 400, "large": 3000} {
		test(t, "to a value that is "+name+" costs that key, even in a new file", func(t *testing.T, r *rig) {
			r.put("k", "older").Wait(settled)
			r.put("j", sized("j", size), "k", sized("newer", size), "l", sized("l", size)).flush().flip("<newer>")
			want := map[string]string{"j": sized("j", size), "k": damaged, "l": sized("l", size)}
			require.Equal(t, want, r.relaunch().all())
			r.Wait(settled)
			require.Equal(t, want, r.relaunch().all(), "after a merge")
			require.Equal(t, "again", r.put("k", "again").get("k"))
			r.reported(kverr.BackupDamaged)
		})
	}
	test(t, "to a key costs the range between its neighbours, until that is put or cleared", func(t *testing.T, r *rig) {
		r.put("b2", "older", "b3", "older").Wait(settled)
		r.put("a", "1", "b1", "2", "c", "3").flush().flip("b1")
		r.relaunch().put("b3", "newer").delete("b4")
		for range 2 {
			require.Equal(t, map[string]string{"a": "1", "a\x00…b3": damaged, "b3": "newer", "b3\x00…b4": damaged, "b4\x00…c": damaged, "c": "3"}, r.all())
			require.Equal(t, []string{damaged, damaged, missing}, []string{r.get("b1"), r.get("b2"), r.get("b4")})
			r.Wait(settled)
		}
		r.must(r.startClearPrefix("b"))
		require.Equal(t, []string{missing, missing, damaged}, []string{r.get("b1"), r.get("b3"), r.get("aa")})
		r.reported(kverr.BackupDamaged)
	})
	test(t, "to one copy of a manifest or an index costs nothing", func(t *testing.T, r *rig) {
		all := r.stock(100, 10)
		for _, path := range append(r.paths(".index"), r.paths(".manifest")[0]) {
			r.Files.Files[path].Data[9] ^= 1
		}
		require.Equal(t, all, r.afterAWipe().all())
	})
	test(t, "an index that is gone costs its range", func(t *testing.T, r *rig) {
		r.stock(100, 10)
		delete(r.Files.Files, r.paths(".index")[0])
		require.Equal(t, map[string]string{"key:00000…key:00099\x00": damaged}, r.relaunch().all())
		r.reported(kverr.BackupDamaged)
	})
}

func TestExpiry(t *testing.T) {
	test(t, "an expired entry goes on hiding older ones, and then leaves the files", func(t *testing.T, r *rig) {
		r.stock(100, 10)
		r.must(r.startWrite(putOf("key:00007", large("brief"), r.Seconds()+5)))
		r.Wait(6 * second)
		for i := range 9 {
			r.put(fmt.Sprint("other", i), "v").flush().Wait(100)
		}
		require.Equal(t, missing, r.get("key:00007"))
		r.Wait(settled)
		require.Equal(t, []string{missing, ""}, []string{r.get("key:00007"), r.mentions("brief")})
	})
	test(t, "what expires while the app is not running goes once the date has held for a day", func(t *testing.T, r *rig) {
		r.must(r.startWrite(putOf("k", large("k"), r.Seconds()+86400)))
		r.Wait(settled)
		for _, hours := range []int64{48, 0, 23, 1} {
			require.NotEmpty(t, r.mentions("k"))
			r.Stop()
			r.Wait(hours * 3600 * second)
			require.Equal(t, missing, r.relaunch().get("k"))
			r.Wait(settled)
		}
		require.Empty(t, r.mentions("k"))
	})
	test(t, "launches with a wrong date destroy nothing, if one with the right date comes between", func(t *testing.T, r *rig) {
		r.must(r.startWrite(putOf("k", large("k"), r.Seconds()+30*86400)))
		r.flush()
		for range 2 {
			r.relaunch().Skew = year
			require.Equal(t, missing, r.put("other", "v").get("k"))
			r.Wait(2 * settled)
			r.relaunch().other().put("other", "after a reload, in a second tab").Wait(2 * settled)
			r.relaunch().Skew = 0
			require.Equal(t, large("k"), r.get("k"))
			r.Wait(second)
		}
	})
}

func TestMerging(t *testing.T) {
	test(t, "keeps a read to a few files", func(t *testing.T, r *rig) {
		for i := range 200 {
			r.put("a", "v", fmt.Sprint("m", i), "v", "z", "v").flush()
		}
		r.relaunch().get("a")
		reads := 0
		r.Fault = func(*vfs.Call) error { reads++; return nil }
		require.Equal(t, missing, r.get("m0 and more"))
		require.Less(t, reads, 20)
	})
	test(t, "rewrites only the tables that it touches", func(t *testing.T, r *rig) {
		all := r.stock(2000, 10)
		size, written := r.Files.Used(), r.BytesWritten
		r.delete("key:01000").Wait(settled)
		delete(all, "key:01000")
		require.Less(t, r.BytesWritten-written, size/3)
		require.Empty(t, r.mentions("key:01000"))
		u, err := r.usage()
		require.NoError(t, err)
		require.Equal(t, engine.Usage{Keys: 1999, ValueBytes: 1999 * 11}, u)
		require.Equal(t, all, r.afterAWipe().all())
	})
	test(t, "leaves no small tables behind keys that come in order", func(t *testing.T, r *rig) {
		for i := range 100 {
			r.put(fmt.Sprintf("%03d", i), "v").flush()
		}
		r.Wait(settled)
		require.Less(t, len(r.paths(".table")), 15)
	})
	test(t, "happens though no launch is long", func(t *testing.T, r *rig) {
		r.put("k", large("secret"), "other", "v").flush().delete("k").flush()
		for range 3 {
			r.Stop()
			r.Wait(3600 * second)
			r.relaunch().get("k")
			r.Wait(3 * second)
		}
		require.Empty(t, r.mentions("secret"))
	})
}

// A listing of keys must not read their values.
func TestAScanReadsNoValueFile(t *testing.T) {
	r := newRig(t)
	r.stock(100, 1000)
	r.relaunch().Fault = func(call *vfs.Call) error {
		require.NotContains(t, call.Path, ".values")
		return nil
	}
	count := 0
	require.NoError(t, r.Await(func(done func(error)) {
		r.page.Read(func(v *engine.View, _ error) {
			done(v.Scan(nil, []byte{0xFF}, func(*engine.Item) (bool, error) { count++; return true, nil }))
		})
	}))
	require.Equal(t, 100, count)
}
