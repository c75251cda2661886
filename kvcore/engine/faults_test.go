package engine_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore/engine/enginetest"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/kverr"
)

// eachFileFault fails file call 0 of an attempt, then call 1, and so on. It does so once,
// once after the call has had its effect, and from then on as if the app had been stopped there.
func eachFileFault(t *testing.T, prepare func(*rig), attempt func(r *rig, lasting bool)) {
	for _, kind := range []struct {
		fault   error
		lasting bool
	}{{enginetest.ErrIO, false}, {enginetest.ErrIOAfterwards, false}, {enginetest.ErrIO, true}} {
		for at, calls := 0, 1; calls > at-1; at++ {
			r := newRig(t)
			prepare(r)
			calls = 0
			r.Fault = func(*vfs.Call) error {
				if calls++; calls == at+1 || kind.lasting && calls > at {
					return kind.fault
				}
				return nil
			}
			attempt(r, kind.lasting)
			require.Positive(t, calls)
			r.Discard()
		}
	}
}

func TestEachFileCallFails(t *testing.T) {
	before := map[string]string{"a": "1", "b": large("b"), "c": sized("c", 400)}
	with := func(changes map[string]string) map[string]string {
		all := maps.Clone(before)
		maps.Copy(all, changes)
		maps.DeleteFunc(all, func(_, value string) bool { return value == missing })
		return all
	}
	imports, imported := many(30, 300)
	for name, c := range map[string]struct {
		call  func(r *rig) *outcome
		after map[string]string
	}{
		"a large put": {func(r *rig) *outcome { return r.startPut("b", large("new")) }, with(map[string]string{"b": large("new")})},
		"a delete":    {func(r *rig) *outcome { return r.startWrite(deleteOf("b")) }, with(map[string]string{"b": missing})},
		"a put with no room in the storage": {func(r *rig) *outcome {
			r.fillStorage()
			return r.startPut("a", "new")
		}, with(map[string]string{"a": "new"})},
		"an import": {func(r *rig) *outcome {
			imports, _ = many(30, 300)
			return r.startImport(true, imports...)
		}, with(imported)},
	} {
		t.Run(name, func(t *testing.T) {
			eachFileFault(t, func(r *rig) {
				r.put("a", "1", "b", before["b"]).flush().put("c", before["c"]).flush().relaunch()
			}, func(r *rig, lasting bool) {
				want := c.after
				if err := r.wait(c.call(r)).err; err != nil {
					require.ErrorAs(t, err, new(*kverr.Error))
					want = before
				}
				// The flush, the merge and the sweep that follow meet the fault too.
				r.Wait(settled)
				if r.Fault = nil; lasting {
					r.relaunch()
				}
				require.Equal(t, want, r.all())
				r.Wait(3 * settled)
				require.Equal(t, want, r.afterAWipe().all())
				require.Len(t, r.paths(".part"), min(1, len(want["b"])))
			})
		})
	}

	t.Run("a clear", func(t *testing.T) {
		eachFileFault(t, func(r *rig) {
			r.put("a", "older").Wait(settled)
			r.put("a", "1", "b", large("b")).flush().relaunch()
		}, func(r *rig, lasting bool) {
			err := r.Await(r.page.Clear)
			if r.Fault = nil; err == nil {
				require.Empty(t, r.mentions("b"))
			}
			if lasting {
				r.relaunch()
			}
			require.Empty(t, r.all())
			r.Wait(settled)
			require.Equal(t, r.paths(".empty"), r.Paths())
		})
	})
}

func TestEachStorageCallFails(t *testing.T) {
	for _, lasting := range []bool{false, true} {
		for at, faulted := 0, true; faulted; at++ {
			r := newRig(t)
			r.put("a", "1").flush().put("b", "2").relaunch()
			first := r.Storage.Calls + at
			r.Storage.Fails = func(call int) bool { return call == first || lasting && call > first }
			want := map[string]string{"a": "1", "b": "2"}
			if r.wait(r.startPut("a", "new")).err == nil {
				want["a"] = "new"
			}
			r.Wait(settled)
			faulted, r.Storage.Fails = r.Storage.Faulted, nil
			require.Equal(t, want, r.all())
			require.Equal(t, want, r.relaunch().all())
		}
	}
}
