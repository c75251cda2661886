package engine_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore/engine"
	"kvwasm/kvcore/engine/blob"
	"kvwasm/kvcore/engine/enginetest"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/kverr"
)

func (r *rig) stream(key string) (s *engine.Stream) {
	require.NoError(r.t, r.Await(func(done func(error)) {
		r.page.Get([][]byte{[]byte(key)}, func(v *engine.View, _ error) {
			item, err := v.Find([]byte(key))
			s = item.Stream()
			done(err)
		})
	}))
	return s
}

func (r *rig) next(s *engine.Stream) *outcome {
	o := &outcome{}
	s.Next(func(piece []byte, err error) {
		o.value = string(piece)
		o.end(err)
	})
	return r.wait(o)
}

// upload returns one whose first part has been written.
func (r *rig) upload(tag string) *engine.Upload {
	u := r.page.Upload()
	r.must(start(func(done func(error)) { u.Add(blob.PartBytes, strings.NewReader(sized(tag, blob.PartBytes)), done) }))
	return u
}

func (r *rig) commit(u *engine.Upload) error {
	return r.Await(func(done func(error)) { u.Commit(putOf("k", "", 0), done) })
}

func TestTheSweep(t *testing.T) {
	test(t, "spares a stream's files until it is closed", func(t *testing.T, r *rig) {
		s := r.put("k", large("k")).stream("k")
		r.delete("k").Wait(settled)
		require.Equal(t, large("k"), r.next(s).value)
		s.Close()
		r.Wait(2 * second)
		require.Empty(t, r.mentions("k"))
	})
	test(t, "spares what a slow read is using", func(t *testing.T, r *rig) {
		all := r.stock(100, 300)
		r.relaunch().get("key:00000")
		first := true
		r.Fault = func(call *vfs.Call) error {
			if first && strings.HasSuffix(call.Path, ".table") {
				first = false
				return enginetest.ErrHang
			}
			return nil
		}
		scan := r.startScan()
		r.Wait(10)
		r.delete("key:00099").Wait(settled)
		r.Unhang()
		require.Equal(t, all, r.must(scan).all)
		r.Wait(2 * second)
		require.Empty(t, r.mentions("key:00099"))
	})
	test(t, "spares an upload, and frees one that is given up or cut short", func(t *testing.T, r *rig) {
		kept, aborted := r.upload("kept"), r.upload("aborted")
		r.upload("killed")
		aborted.Abort()
		r.Wait(settled)
		require.Empty(t, r.mentions("aborted"))
		require.NoError(t, r.commit(kept))
		require.Len(t, r.relaunch().get("k"), blob.PartBytes)
		r.Wait(2 * second)
		require.Empty(t, r.mentions("killed"))
	})
	test(t, "leaves alone what is not the engine's", func(t *testing.T, r *rig) {
		for _, path := range []string{"notes.txt", "tables/.DS_Store", "tables/1/notes.txt"} {
			r.put("k", "v").flush().Files.Do(&vfs.Call{Op: vfs.Write, Path: path, Data: []byte("<theirs>")})
		}
		r.relaunch().get("k")
		r.Wait(settled)
		require.Len(t, append(r.paths(".txt"), r.paths(".DS_Store")...), 3)
	})
	for name, crowd := range map[string]func(r *rig){
		"the storage": (*rig).fillStorage,
		"the log": func(r *rig) {
			r.Until(func() bool { return r.wait(r.startPut("small", sized("s", 100))).err != nil })
			r.Wait(second)
			r.reported(kverr.BackupFailed)
		},
	} {
		test(t, "lets a delete through when the disk is full, and "+name+" too", func(t *testing.T, r *rig) {
			r.put("k", sized("k", 20_000)).Wait(settled)
			r.fillDisk()
			crowd(r)
			require.Equal(t, missing, r.delete("k").flush().afterAWipe().get("k"))
		})
	}
	test(t, "does not make a launch take a freed value for a power cut", func(t *testing.T, r *rig) {
		r.must(r.startImport(true, putOf("k", sized("k", 20_000), 0), putOf("kept", "v", 0)))
		r.fillDisk()
		r.delete("k").put("new", large("new"))
		require.Equal(t, map[string]string{"kept": "v", "new": large("new")}, r.relaunch().all())
	})
	for name, before := range map[string]func(r *rig){
		"in the log":   func(*rig) {},
		"just flushed": func(r *rig) { r.flush() },
		"settled":      func(r *rig) { r.Wait(settled) },
	} {
		test(t, "gives a full disk the room of a deleted value that is "+name, func(t *testing.T, r *rig) {
			before(r.put("k", sized("k", 20_000), "kept", large("kept")))
			r.fillDisk()
			r.delete("k").put("new", large("new")).flush()
			require.Equal(t, map[string]string{"kept": large("kept"), "new": large("new")}, r.afterAWipe().all())
		})
	}
}

func TestClear(t *testing.T) {
	stocked := func(r *rig) *rig {
		return r.put("small", sized("secret", 1), "large", large("secret")).flush().put("later", large("secret"))
	}
	test(t, "leaves no data in any file or item, and tells of each key", func(t *testing.T, r *rig) {
		s := stocked(r).stream("large")
		r.page.Changes = nil
		r.must(start(r.page.Clear))
		require.Equal(t, []string{"-large", "-later", "-small"}, r.page.Changes)
		require.Equal(t, r.paths(".empty"), r.Paths())
		require.Less(t, r.Storage.Used(), 250)
		require.ErrorIs(t, r.next(s).err, kverr.Cleared)
	})
	test(t, "is not undone by a kill or a power cut", func(t *testing.T, r *rig) {
		stocked(r).Wait(100)
		r.Wait(2 * second)
		r.must(start(r.page.Clear))
		r.KillHard()
		r.CutPower(100)
		require.Empty(t, r.relaunch().all())
	})
	test(t, "refuses the uploads that began before it, in any page", func(t *testing.T, r *rig) {
		for _, clearing := range []*rig{r, r.other()} {
			long, short := r.upload("secret"), r.page.Upload()
			r.must(start(clearing.page.Clear))
			require.ErrorIs(t, r.commit(long), kverr.Cleared)
			require.ErrorIs(t, r.commit(short), kverr.Cleared)
			require.Empty(t, r.mentions("secret"))
			require.Empty(t, r.all())
		}
	})
	test(t, "waits for a write that is under way, and holds up no later call", func(t *testing.T, r *rig) {
		stocked(r).Fault = failing(enginetest.ErrHang, vfs.Write)
		r.Wait(second)
		r.Fault = nil
		clearing := start(r.page.Clear)
		require.Equal(t, map[string]string{"next": "user"}, r.put("next", "user").all())
		r.Wait(second)
		require.False(t, clearing.ended)
		r.Unhang()
		r.must(clearing)
		r.Wait(100)
		require.Empty(t, r.mentions("secret"))
		require.Equal(t, map[string]string{"next": "user"}, r.flush().afterAWipe().all())
	})
	test(t, "lets an earlier read finish, and holds meanwhile", func(t *testing.T, r *rig) {
		stocked(r).Fault = failing(enginetest.ErrHang, vfs.Fetch)
		get := r.startGet("large")
		clearing := start(r.page.Clear)
		require.Equal(t, missing, r.get("small"))
		r.Wait(second)
		r.Unhang()
		require.Equal(t, large("secret"), r.must(get).value)
		r.must(clearing)
	})
	test(t, "twice at once is fine", func(t *testing.T, r *rig) {
		first := start(stocked(r).page.Clear)
		r.Wait(3)
		r.must(start(r.put("between", "v").page.Clear))
		r.must(first)
		require.Empty(t, r.afterAWipe().all())
	})
	test(t, "removes another page's items that arrive after it", func(t *testing.T, r *rig) {
		late := maps.Clone(stocked(r).Storage.Items)
		r.must(start(r.page.Clear))
		maps.Copy(r.Storage.Items, late)
		r.Wait(2 * second)
		require.Len(t, r.Storage.Items, 1)
	})
	test(t, "needs no room", func(t *testing.T, r *rig) {
		stocked(r).fillStorage()
		r.Files.Room = 0
		r.must(start(r.page.Clear))
		require.Empty(t, r.Paths())
		require.Empty(t, r.relaunch().all())
	})
	for name, opened := range map[string]bool{"fail": true, "have failed since the launch": false} {
		test(t, "holds though the files "+name+", and they follow", func(t *testing.T, r *rig) {
			if stocked(r).flush(); !opened {
				r.afterAWipe()
			}
			r.Fault = failing(enginetest.ErrIO)
			require.ErrorIs(t, r.Await(r.page.Clear), kverr.BackupFailed)
			require.Len(t, r.put("next", "user").all(), 1)
			r.Fault = nil
			require.Equal(t, map[string]string{"next": "user"}, r.relaunch().all())
			r.Wait(second)
			require.Empty(t, r.mentions("secret"))
			r.reported(kverr.BackupFailed)
		})
	}
	test(t, "of a prefix deletes more keys than the log holds", func(t *testing.T, r *rig) {
		r.stock(2500, 1)
		r.put("kex", "v", "kez", "v").must(r.startClearPrefix("key"))
		require.Equal(t, map[string]string{"kex": "v", "kez": "v"}, r.afterAWipe().all())
	})
}
