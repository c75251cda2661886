package kvcore_test

import (
	"maps"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/kvcore"
	"kvwasm/kvcore/blob"
	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
	"kvwasm/kvcore/room"
)

func (d *device) usedUnits() int {
	used, err := d.storage.Measure(1, 0)
	require.NoError(d.t, err)
	return used
}

func TestALargeValueIsInFilesAndItsRecordIsSmall(t *testing.T) {
	d := newDevice(t).open()
	for _, size := range []int{room.LargeBytes + 1, blob.PartBytes, blob.PartBytes + 1} {
		d.set("k", noise(size), kvcore.PutOptions{TTL: number(60), Metadata: text("1")})
		assert.Equal(t, values{"k": noise(size)}, d.contents())
		assert.Less(t, len(d.storage.items[scope+"k"]), 100)
	}
	inFiles := entry{Key: "k", Value: "in files", Metadata: "1", Expiration: start + 60}
	assert.Equal(t, entries{inFiles}, d.export())
	found, err := d.getMany(kvcore.GetOptions{}, "k")
	require.NoError(t, err)
	assert.Equal(t, entries{{Value: "in files", Metadata: "1"}}, found)
	usage, err := d.Usage()
	require.NoError(t, err)
	assert.Equal(t, blob.PartBytes+1, usage.FileBytes)

	_, err = d.in("test").tryGet("k")
	requireError(t, err, kverr.InFile, "open the namespace with CapacitorKV")
	require.ErrorIs(t, d.trySet("k", strings.Repeat("é", 13<<20), kvcore.PutOptions{}), kverr.Limit)
}

func TestBytesFromFilesAreConvertedAsRecordsAre(t *testing.T) {
	f := newFixture(t)
	var bulk strings.Builder
	require.NoError(t, f.BulkText(*f.bytes("\ufeffa\xff"), &bulk))
	assert.Equal(t, "a\ufffd", bulk.String())
	f.put("k", "v")
	var all entries
	require.NoError(t, f.ExportBytes(*f.bytes("\xff"), collector{f, &all}))
	require.NoError(t, f.ExportKey(new(text("k")), collector{f, &all}))
	require.NoError(t, f.ExportKey(new(text("absent")), collector{f, &all}))
	assert.Equal(t, entries{{Value: "/w==", Base64: true}, {Key: "k", Value: "v"}}, all)
}

func TestAnExportThatIsTooLargeNamesEntries(t *testing.T) {
	d := newDevice(t).open()
	for _, key := range []string{"a", "b", "c", "d"} {
		require.NoError(t, d.Commit(new(text(key)), &kvcore.PutOptions{}, blob.Blob{Bytes: kvcore.MaxValueBytes}.Body()))
	}
	requireError(t, d.exportError(), kverr.ExportTooLarge, "kv.entries()")
}

func TestAFlipOrACutInTheRecordOfAFileIsDamage(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, f.Commit(new(text("k")), new(metadata("1")), blob.Blob{Bytes: 200_000}.Body()))
	whole := f.storage.items[scope+"k"]
	for bit := range 8 * len(whole) {
		requireDamaged(t, f, flip(whole, bit))
		requireDamaged(t, f, whole[:bit/16*2])
	}
}

func TestADamagedPartIsAnError(t *testing.T) {
	d := newDevice(t).open()
	d.set("k", noise(2*blob.PartBytes))
	paths := d.paths(".part")
	first, second := d.disk.files[paths[0]], d.disk.files[paths[1]]
	for _, content := range []string{"", first[1:], flip(first, 5), flip(first, 8*len(first)-1), second} {
		d.disk.files[paths[0]] = content
		_, err := d.tryRead("k")
		require.ErrorIs(t, err, kverr.Damaged)
	}
}

func TestAFileGoesOnlyWhenNothingNeedsIt(t *testing.T) {
	d := newDevice(t).open()
	parts := func() int { return len(d.paths(".part")) }
	trim := func() { require.NoError(t, d.task(func() error { return d.backup.Trim(true) })) }
	d.set("k", noise(200_001))
	d.set("k", noise(200_002))
	assert.Equal(t, 2, parts(), "a kill could still bring the first back")
	d.flush()
	assert.Equal(t, 1, parts())

	_, name, _ := strings.CutLast(d.paths(".part")[0], "/")
	reading, _ := blob.Parse(name)
	d.set("k", "")
	d.flush()
	assert.Equal(t, 1, parts(), "the backup before names it")
	d.pinned[reading.ID] = true
	trim()
	assert.Equal(t, 1, parts(), "a stream has it open")
	d.pinned, d.otherTab = nil, true
	trim()
	assert.Equal(t, 1, parts(), "another tab may have")
	assert.True(t, d.backup.Untidy())
	d.otherTab = false
	trim()
	assert.Equal(t, 0, parts())
	assert.False(t, d.backup.Untidy())

	d.set("brief", noise(200_000), ttl(60))
	d.set("longer", noise(200_000), ttl(120))
	d.flush()
	for _, left := range []int{1, 0} {
		d.advance(60)
		trim()
		assert.Equal(t, left, parts(), "it expired unread")
	}

	_, err := d.writeBlob("abandoned", noise(200_000))
	require.NoError(t, err)
	d.open().close()
	assert.Equal(t, 0, parts())
}

func TestOtherCodeKeepsAFifth(t *testing.T) {
	d := newDevice(t).open()
	d.seemUsed(room.Quota / 2)
	want := values{}
	long := strings.Repeat("k", 500)
	for i := 0; ; i++ {
		key, value := long+strconv.Itoa(i), noise(400)
		if d.usedUnits() > room.Share {
			require.Greater(t, len(d.paths(".part")), len(want)-2, "every value that could move has")
			break
		}
		require.NoError(t, d.trySet(key, value, kvcore.PutOptions{}))
		want[key] = value
	}
	assert.Equal(t, want, d.contents())
	d.close()
	assert.Equal(t, want, d.saved())
}

func TestKeysAloneStopAtFourFifths(t *testing.T) {
	d := newDevice(t).open()
	long := strings.Repeat("k", 500)
	put := func(i int) error { return d.trySet(long+strconv.Itoa(i), "v", metadata(`"`+long+long+`"`)) }
	count := 0
	for put(count) == nil {
		count++
	}
	scans := d.storage.scans
	requireError(t, put(count), kverr.StorageFull, "the rest is left to other code")
	assert.Equal(t, scans, d.storage.scans, "a refusal does not scan again")
	assert.InDelta(t, room.Share, d.usedUnits(), 1000)
	require.NoError(t, put(count-1), "an overwrite")
	d.set(long+strconv.Itoa(count-1), "")
	require.NoError(t, put(count))
}

func TestANamespaceThatIsAlreadyFullTakesPuts(t *testing.T) {
	d := newDevice(t)
	d.storage.quota = 300_000
	plain, want := d.in("test").seemUsed(room.Quota/4), values{}
	for i, size := 0, 1000; size > 0; i++ {
		if key := strconv.Itoa(i); plain.tryPut(key, noise(size), kvcore.PutOptions{}) == nil {
			want[key] = noise(size)
		} else {
			size /= 2
		}
	}
	assert.Equal(t, want, d.open().contents())
	assert.NotContains(t, d.storage.items, markerKey, "not even the marker fits")
	for i := range 100 {
		want["new"+strconv.Itoa(i)] = noise(1000)
		d.set("new"+strconv.Itoa(i), noise(1000))
	}
	d.close()
	assert.Equal(t, want, d.contents())
	assert.Equal(t, want, d.saved())
}

func TestARestoreThatDoesNotFitUsesFiles(t *testing.T) {
	d := newDevice(t).open()
	want := d.fill(200, 1000)
	d.close()
	for _, quota := range []int{200_000, 20_000} {
		d.wipe()
		d.storage.quota = quota
		assert.Equal(t, want, d.open().contents())
	}
	files := d.capture().files
	d.wipe()
	d.storage.quota = 2000
	requireError(t, d.tryOpen(), kverr.StorageFull, "Nothing is lost")
	d.storage.quota = 0
	assert.Equal(t, want, d.contents())

	d.rewind(state{nil, files}).seemUsed(room.Share - 50_000)
	assert.Equal(t, want, d.open().contents())
	assert.Less(t, d.usedUnits(), room.Share+10_000, "it leaves other code its fifth")
	d.requireTidy()
}

func TestAStorageThatOtherCodeHasFilledStillOpens(t *testing.T) {
	d := newDevice(t)
	d.in("test").put("k", "v")
	d.storage.quota = d.storage.used()
	assert.Equal(t, values{"k": "v"}, d.open().contents())
	d.flush()
	d.wipe()
	assert.Equal(t, values{"k": "v"}, d.contents())
}

func TestAnImportAsksForFilesAndForRoom(t *testing.T) {
	d := newDevice(t).open()
	d.set("there", "kept")
	form := func(key string, size, ahead int) bool {
		inFile, _, err := d.EntryForm(new(text(key)), &kvcore.PutOptions{}, d.value(noise(size)), false, ahead)
		require.NoError(t, err)
		return inFile
	}
	assert.Equal(t, []bool{false, true, true, false}, []bool{form("k", 1000, 0), form("k", 1000, room.Share), form("k", 200_000, 0), form("there", 200_000, 0)})

	d.storage.quota = d.storage.used() + 500
	_, err := d.tryImport(true, pair{key: "a", value: "1"}, pair{key: "b", value: noise(1000)})
	require.ErrorIs(t, err, kverr.WantsFile)
	written, err := d.writeBlob("b", noise(1000))
	require.NoError(t, err)
	require.NoError(t, d.BeginImport(true).Add(new(text("b")), &kvcore.PutOptions{}, nil, written.Body()))
	assert.Equal(t, values{"there": "kept", "b": noise(1000)}, d.contents())

	d.storage.quota = d.storage.used()
	require.ErrorIs(t, d.BeginImport(true).Add(new(text("c")), &kvcore.PutOptions{}, nil, record.Body{}), kverr.WantsRoom)
}

func TestAnotherTabsUnfinishedValueIsNotTakenForAnOrphan(t *testing.T) {
	for _, meanwhile := range []func(*device){func(d *device) { d.set("other", "v") }, (*device).clearAll} {
		d := newDevice(t).open()
		d.set("first", "v")
		d.flush()
		written, err := d.writeBlob("k", noise(200_000))
		require.NoError(t, err)
		d.otherTab = true
		d.open().close()
		meanwhile(d)
		d.close()

		// The other tab commits it and backs it up, and this one has not heard yet.
		theirs := newDevice(t)
		theirs.Random()
		theirs.rewind(d.capture()).open()
		require.NoError(t, theirs.Commit(new(text("k")), &kvcore.PutOptions{}, written.Body()))
		theirs.flush()
		maps.Copy(d.disk.files, theirs.disk.files)
		maps.Copy(d.storage.items, theirs.storage.items)
		d.otherTab = false
		require.NoError(t, d.task(func() error { return d.backup.Trim(false) }))
		assert.Equal(t, noise(200_000), d.contents()["k"])
	}
}

func TestRestoresThatFailDoNotFillTheDisk(t *testing.T) {
	d := newDevice(t).open()
	want := d.fill(300, 1000)
	d.close()
	d.wipe()
	d.storage.quota = 3000
	d.restart()
	for range 5 {
		require.ErrorIs(t, d.gate(), kverr.StorageFull)
		assert.LessOrEqual(t, len(d.paths(".part")), len(d.storage.items))
	}
	d.storage.quota = 0
	assert.Equal(t, want, d.contents())
}

func TestALeaseSparesANamespaceThatWasFilledWithoutFiles(t *testing.T) {
	var lease room.Lease
	lease.Grant(room.Share)
	assert.False(t, lease.Allows(room.Share, 1))
	lease.Grant(room.Quota - 1000)
	assert.True(t, lease.Allows(room.Quota-1000, 500))
}
