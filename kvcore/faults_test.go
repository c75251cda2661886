package kvcore_test

import (
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/kvcore"
	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record/recordtest"
	"kvwasm/kvcore/room"
)

// eachFault fails storage call 0, then 1 and so on, once and from then on,
// until attempt reports that it finished without meeting the fault.
func eachFault(t *testing.T, attempt func(fails func(call int) bool) (calls int)) {
	for _, lasting := range []bool{false, true} {
		faults := 0
		for attempt(func(call int) bool { return call == faults || lasting && call > faults }) > faults {
			faults++
		}
		require.Positive(t, faults)
	}
}

// crowded is a full storage, in which a write succeeds only by way of a sweep.
func crowded(t *testing.T) *fixture {
	f := newFixture(t)
	f.put("k", "old", metadata("1"))
	f.put("other", "kept")
	f.put("expired", noise(3*block), ttl(60))
	f.advance(60)
	f.storage.Quota = f.storage.Used()
	return f
}

func TestAFailedCallChangesNothing(t *testing.T) {
	before := crowded(t).export()
	for name, call := range map[string]func(*fixture) error{
		"Put":     func(f *fixture) error { return f.tryPut("k", noise(100), ttl(60)) },
		"Commit":  func(f *fixture) error { return f.tryStream("k", noise(2*block), ttl(60)) },
		"Delete":  func(f *fixture) error { return f.tryDelete("k") },
		"Get":     func(f *fixture) error { _, err := f.tryGet("expired"); return err },
		"GetMany": func(f *fixture) error { _, err := f.getMany(kvcore.GetOptions{}, "k", "expired"); return err },
		"List":    func(f *fixture) error { _, _, err := f.tryList(kvcore.ListOptions{}); return err },
		"Export":  func(f *fixture) error { return f.exportError() },
		"Usage":   func(f *fixture) error { _, err := f.Usage(); return err },
		"Clear":   func(f *fixture) error { return f.Clear(text("k")) },
	} {
		t.Run(name, func(t *testing.T) {
			eachFault(t, func(fails func(int) bool) int {
				f := crowded(t)
				f.storage.Calls, f.storage.Fails = 0, fails
				err := call(f)
				calls := f.storage.Calls
				if f.storage.Fails = nil; !f.storage.Faulted {
					require.NoError(t, err)
					return calls
				}
				require.Same(t, recordtest.ErrInjected, err)
				require.Equal(t, before, f.export())
				require.NoError(t, call(f), "it works again")
				return calls
			})
		})
	}
}

func TestAFailedImportIsTakenBackOrSaysWhatIsNot(t *testing.T) {
	before, named := crowded(t).export(), 0
	pairs := []pair{{key: "k", value: "1"}, {key: "new", value: noise(100)}, {key: "k", value: "2"}, {key: "last"}}
	eachFault(t, func(fails func(int) bool) int {
		f := crowded(t)
		f.storage.Calls, f.storage.Fails = 0, fails
		_, err := f.tryImport(true, pairs...)
		calls := f.storage.Calls
		if f.storage.Fails = nil; !f.storage.Faulted {
			require.NoError(t, err)
			return calls
		}
		require.ErrorIs(t, err, recordtest.ErrInjected)
		if errors.Is(err, kverr.NotUndone) {
			named++
			require.ErrorContains(t, err, `"k"`)
			require.Equal(t, !f.get("new").Missing, strings.Contains(err.Error(), `"new"`))
		} else {
			require.Equal(t, before, f.export())
		}
		_, err = f.tryImport(true, pairs...)
		require.NoError(t, err, "it works again")
		return calls
	})
	assert.Positive(t, named)
}

func TestAnImportThatOutgrowsTheQuotaIsTakenBack(t *testing.T) {
	f := newFixture(t).seemUsed(room.Quota / 2)
	f.put("shrinks", noise(1000))
	f.put("grows", "v")
	f.storage.Quota = f.storage.Used()
	before := maps.Clone(f.storage.Items)

	// Only undoing "grows" first makes room to put "shrinks" back.
	_, err := f.tryImport(true, pair{key: "shrinks"}, pair{key: "grows", value: noise(900)}, pair{key: "more", value: noise(900)})
	require.Equal(t, kverr.Quota, err)
	assert.Equal(t, before, f.storage.Items)
}
