package kvcore_test

import (
	"bytes"
	"maps"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/kvcore"
)

func TestAWipedNamespaceComesBackWhole(t *testing.T) {
	d := stocked(t)
	d.write("large", noise(3*block), metadata(`{"a":1}`))
	d.write("lasting", "v", ttl(61))
	d.write("brief", "v", ttl(60))
	d.flush()
	d.advance(60)
	want := d.export()
	d.wipe()
	d.open()
	assert.NotContains(t, d.storage.items, scope+"brief")
	assert.Equal(t, want, d.export())
}

func TestOpeningInStepWritesNoFile(t *testing.T) {
	d := stocked(t)
	before := maps.Clone(d.folder)
	d.open()
	d.wipe()
	d.open()
	assert.Equal(t, before, d.folder)
}

func TestWithItsMarkerTheStorageWins(t *testing.T) {
	d := stocked(t)
	for i := range 10 {
		d.write("n"+strconv.Itoa(i), "v")
	}
	d.flush()
	d.put("a", "unnoticed")
	require.NoError(t, d.Delete(text("b")))
	d.open()
	assert.Contains(t, d.values(), "a=unnoticed n0=v")
	assert.Equal(t, d.values(), d.saved())
	assert.Len(t, d.folder, 4, "a small difference is a delta")

	require.NoError(t, d.Clear(text(""))) // And then a kill.
	d.open()
	assert.Empty(t, d.saved())
	assert.Len(t, d.folder, 1, "nothing of what was cleared stays on disk")
}

func TestABackupTakesTheLatestRecord(t *testing.T) {
	d := stocked(t)
	d.write("a", "ours")
	d.write("b", "ours")
	d.put("a", "another tab's")
	require.NoError(t, d.Delete(text("b")))
	d.flush()
	assert.Equal(t, "a=another tab's", d.saved())
}

func TestAWipeUnderARunningAppLosesNothing(t *testing.T) {
	d := stocked(t)
	d.write("before", "v")
	d.wipe()
	d.write("after", "v")
	d.write("b", "")
	d.flush()
	d.put("a", "unflushed")
	assert.Equal(t, "a=2 after=v before=v", d.saved())
	d.open()
	assert.Equal(t, "a=unflushed after=v before=v", d.values())
	assert.Equal(t, d.values(), d.saved())
}

func TestSettlingHonoursChangesThatAreNotYetSaved(t *testing.T) {
	d := stocked(t)
	d.write("a", "")
	d.write("new", "v")
	d.wipe()
	d.open()
	assert.Equal(t, "b=1 new=v", d.values())
	assert.Equal(t, d.values(), d.saved())

	d.clear("")
	d.write("after", "v")
	d.wipe()
	d.open()
	assert.Equal(t, "after=v", d.values())
	assert.Equal(t, d.values(), d.saved())
}

func TestClearReachesWhatOnlyTheCopyHas(t *testing.T) {
	d := stocked(t)
	d.wipe()
	d.clear("a")
	d.write("a2", "v")
	d.flush()
	assert.Equal(t, "a2=v b=1", d.saved())
	d.clear("")
	d.put("a", "another tab's")
	d.open()
	assert.Equal(t, "a=another tab's", d.saved())
	assert.Len(t, d.folder, 1)
}

func TestAClearAfterAWipeBringsTheMarkerBack(t *testing.T) {
	d := stocked(t)
	d.wipe()
	d.clear("")
	d.write("wiped again", "v")
	d.wipe()
	d.flush()
	assert.Empty(t, d.storage.items, "not while the copy has more than the storage")

	d.clear("")
	d.flush()
	assert.Equal(t, []string{"kvwasm1::test:"}, d.storage.keys())
}

func TestAnOriginThatComesBackGivesWay(t *testing.T) {
	for name, unpublished := range map[string]bool{"its marker is older": false, "its marker has the same number": true} {
		old := stocked(t)
		if unpublished {
			_, err := old.BackUp(&kvcore.Backup{Files: old.files(), Stamp: 99, Out: &bytes.Buffer{}})
			require.NoError(t, err)
		}
		moved := old.newOrigin()
		moved.open()
		moved.write("a", "3")
		moved.write("b", "")
		moved.flush()

		old.open()
		assert.Equal(t, "a=3", old.values(), name)
		assert.Equal(t, "a=3", old.saved(), name)
	}
}

func TestAMarkerThatLagsInAnOpenOriginIsNotOld(t *testing.T) {
	d := stocked(t)
	marker := d.storage.items["kvwasm1::test:"]
	d.write("a", "3")
	d.flush()
	d.storage.items["kvwasm1::test:"] = marker
	d.put("a", "newest")
	d.take(func(b *kvcore.Backup) (kvcore.Outcome, error) {
		b.InUse = true
		return d.Settle(b)
	})
	assert.Equal(t, "a=newest b=1", d.saved())
}

func TestAKillBeforeTheFileIsWrittenLosesNothing(t *testing.T) {
	d := stocked(t)
	d.write("a", "3")
	_, err := d.BackUp(&kvcore.Backup{Files: d.files(), Changes: d.pending, Out: &bytes.Buffer{}})
	require.NoError(t, err)
	assert.Equal(t, "a=2 b=1", d.saved())
	d.pending = kvcore.Changes{}
	d.open()
	assert.Equal(t, "a=3 b=1", d.saved())
}

func TestTheCopyStaysSmall(t *testing.T) {
	d := newDevice(t)
	for i := range 50 {
		d.put(strconv.Itoa(i), noise(4000))
	}
	d.open()
	full := len(d.folder["1-1-1.base"])
	for i := range 600 {
		d.write(strconv.Itoa(i%50), noise(4000-i%7))
		d.write("gone", noise(i%2))
		d.flush()
		size := 0
		for _, content := range d.folder {
			size += len(content)
		}
		require.Less(t, size, 2*full+64<<10)
		require.Less(t, len(d.folder), 16)
	}
	assert.Equal(t, d.values(), d.saved())
}

func TestACopyThatDoesNotFitIsKept(t *testing.T) {
	d := stocked(t)
	before := maps.Clone(d.folder)
	d.wipe()
	d.storage.quota = 50 // Room for one record.
	outcome, err := d.tryTurn(d.Settle)
	require.NoError(t, err)
	requireError(t, outcome.NoRoom, kvcore.ErrNoRoom, "kept and not restored")
	assert.Empty(t, d.storage.items)
	assert.Equal(t, before, d.folder)

	d.write("n", "v")
	_, err = d.tryTurn(d.Settle)
	require.NoError(t, err)
	assert.Equal(t, "a=2 b=1 n=v", d.saved())
}

func TestAFullOriginIsCopiedWithoutAMarker(t *testing.T) {
	d := newDevice(t)
	d.put("k", "v")
	d.storage.quota = d.storage.used()
	d.open()
	assert.Equal(t, []string{scope + "k"}, d.storage.keys())
	assert.Equal(t, "k=v", d.saved())
}

func TestEachStorageFaultLeavesAWholeState(t *testing.T) {
	for name, prepare := range map[string]func(*device) turn{
		"backup":  func(d *device) turn { d.clear("b"); d.write("b", "1"); return d.BackUp },
		"restore": func(d *device) turn { d.wipe(); return d.Settle },
		"catch up": func(d *device) turn {
			d.write("b", "missed")
			d.flush()
			d.put("b", "1")
			return d.Settle
		},
		"give way": func(d *device) turn {
			d.put("stale", "v")
			moved := d.newOrigin()
			moved.open()
			moved.flush()
			return d.Settle
		},
	} {
		t.Run(name, func(t *testing.T) {
			eachFault(t, func(fails func(int) bool) int {
				d := stocked(t)
				take := prepare(d)
				before := maps.Clone(d.folder)
				d.storage.calls, d.storage.fails = 0, fails
				_, err := d.tryTurn(take)
				calls := d.storage.calls
				if d.storage.fails = nil; d.storage.faulted {
					require.ErrorIs(t, err, errInjected)
					require.Equal(t, before, d.folder)
				}
				d.open()
				require.Equal(t, "a=2 b=1", d.values())
				require.Equal(t, "a=2 b=1", d.saved())
				return calls
			})
		})
	}
}
