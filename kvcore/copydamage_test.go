package kvcore_test

import (
	"maps"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/kvcore"
)

const base, delta = "1-1-1.base", "2-2-2.delta"

func (d *device) openDamaged() {
	before := maps.Clone(d.folder)
	outcome, err := d.tryTurn(d.Settle)
	require.NoError(d.t, err)
	requireError(d.t, outcome.Damage, kvcore.ErrDamaged, d.CopyFolder())
	d.open() // It is reported once.
	require.Subset(d.t, d.folder, before, "the damaged copy is kept")
}

func TestAFlipOrACutAnywhereInAFileIsReported(t *testing.T) {
	whole := stocked(t).folder[base]
	var damaged []string
	for at := range len(whole) {
		damaged = append(damaged, whole[:at], flip(whole, 8*at), flip(whole, 8*at+7))
	}
	for _, content := range damaged {
		d := stocked(t)
		d.folder[base] = content
		d.wipe()
		d.openDamaged()
		require.Equal(t, "a=2", d.values(), "what is newer than the damage comes back")
	}
}

func TestDamageNeverBringsBackADeletedKey(t *testing.T) {
	d := stocked(t)
	d.folder[delta] = ""
	d.wipe()
	d.openDamaged()
	assert.Empty(t, d.values())
	d.clear("")
	d.flush()
	assert.Len(t, d.folder, 1, "a clear takes the damaged files too")
}

func TestADamagedCopyIsRebuiltFromTheStorage(t *testing.T) {
	for name, damage := range map[string]func(*device){
		"a bad file":     func(d *device) { d.folder[delta] = "" },
		"a missing file": func(d *device) { delete(d.folder, base) },
		"a renamed file": func(d *device) { d.folder["3-3-3.delta"] = d.folder[delta] },
		"a file of another namespace": func(d *device) {
			other := newDevice(t)
			other.fixture = other.in("tset")
			other.open()
			d.folder[base] = other.folder[base]
		},
	} {
		d := stocked(t)
		damage(d)
		d.openDamaged()
		assert.Equal(t, "a=2 b=1", d.saved(), name)
	}
}

func TestAMergeLeavesDamageAlone(t *testing.T) {
	d := stocked(t)
	d.folder[delta] = flip(d.folder[delta], 100)
	for i := 0; len(kvcore.PlanCopy(d.files()).Merge) == 0; i++ {
		d.write("k", strconv.Itoa(i))
		_, err := d.tryTurn(d.BackUp)
		require.NoError(t, err)
	}
	outcome, err := d.tryTurn(d.Merge)
	require.NoError(t, err)
	require.ErrorIs(t, outcome.Damage, kvcore.ErrDamaged)
	assert.Empty(t, outcome.Publish)
}

func TestANewerCopyIsRefusedAndLeftAlone(t *testing.T) {
	d := stocked(t)
	d.folder[delta] = "KVWC\x02\xfdwhatever"
	before, items := maps.Clone(d.folder), maps.Clone(d.storage.items)
	_, err := d.tryTurn(d.Settle)
	requireError(t, err, kvcore.ErrNewerFormat, delta)
	assert.Equal(t, before, d.folder)
	assert.Equal(t, items, d.storage.items)
}

func TestThePlanPassesOverOtherFiles(t *testing.T) {
	var files []kvcore.File
	for _, name := range []string{
		"next.tmp", ".DS_Store", "0-9-1.base", "9-8-1.delta", "09-9-1.base", "1-1-1.base",
		"2-2-5.base", "3-3-6.delta", "4-4-7.delta", "3-4-7.delta", "5-5-8.delta",
	} {
		files = append(files, kvcore.File{Name: name, Size: 1})
	}
	plan := kvcore.PlanCopy(files)
	assert.Equal(t, []string{"2-2-5.base", "3-4-7.delta", "5-5-8.delta"}, plan.Chain)
	assert.Equal(t, []string{"3-3-6.delta", "4-4-7.delta"}, plan.Obsolete)
}

func FuzzCopyFile(f *testing.F) {
	genuine := newDevice(f)
	genuine.put("k", "v")
	genuine.open()
	f.Add(genuine.folder[base])
	f.Fuzz(func(t *testing.T, content string) {
		d := newDevice(t)
		d.folder[base] = content
		if outcome, err := d.tryTurn(d.Settle); err == nil && outcome.Damage == nil {
			require.Equal(t, "k=v", d.values())
		} else {
			require.Empty(t, d.values())
		}
	})
}
