package kvcore_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/kvcore"
	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
	"kvwasm/kvcore/room"
)

func TestEveryReadHidesAndRemovesARecordAtItsSecond(t *testing.T) {
	for name, sees := range map[string]func(*fixture) bool{
		"Get": func(f *fixture) bool { return !f.get("k").Missing },
		"GetMany": func(f *fixture) bool {
			found, err := f.getMany(kvcore.GetOptions{}, "k")
			require.NoError(t, err)
			return !found[0].Missing
		},
		"List":   func(f *fixture) bool { return len(f.keys()) > 0 },
		"Export": func(f *fixture) bool { return len(f.export()) > 0 },
		"Usage": func(f *fixture) bool {
			usage, err := f.Usage()
			require.NoError(t, err)
			return usage.Keys > 0
		},
	} {
		f := newFixture(t)
		f.put("k", "v", ttl(60))
		*f.ms += 59_999
		assert.True(t, sees(f), name)
		*f.ms++
		assert.False(t, sees(f), name)
		assert.Empty(t, f.storage.Items, name)
	}
}

func TestExpiredKeysDoNotCountTowardsAPage(t *testing.T) {
	f := newFixture(t)
	for _, key := range []string{"a", "b", "d", "f", "g"} {
		f.put(key, "", ttl(60))
	}
	f.put("c", "")
	f.put("e", "")
	f.advance(60)
	assert.Equal(t, []string{"c", "e"}, f.list("", 1).keys())
}

func TestASlowPut(t *testing.T) {
	commitAfter := func(seconds int64, options kvcore.PutOptions) (entries, error) {
		f := newFixture(t)
		f.put("k", "old")
		require.NoError(t, f.CheckPut(new(text("k")), &options))
		var body record.Body
		require.NoError(t, f.Extend(&body, f.bytes("new")))
		f.advance(seconds)
		err := f.Commit(new(text("k")), &options, body)
		return f.export(), err
	}

	found, err := commitAfter(1000, ttl(60))
	require.NoError(t, err)
	assert.Equal(t, entries{{Key: "k", Value: "new", Expiration: start + 1060}}, found, "the TTL starts at the end")

	found, err = commitAfter(59, until(start+60))
	require.NoError(t, err)
	assert.Equal(t, entries{{Key: "k", Value: "new", Expiration: start + 60}}, found)

	found, err = commitAfter(60, until(start+60))
	requireError(t, err, kverr.Limit, "expiration 1800000060 passed")
	assert.Equal(t, entries{{Key: "k", Value: "old"}}, found)
}

func TestAFullStorageGivesUpExpiredRecordsOnly(t *testing.T) {
	f := newFixture(t).seemUsed(room.Quota / 2)
	f.in("other").put("expired", noise(1000), ttl(60))
	f.put("damaged", "v", ttl(60))
	f.put("alive", "v", ttl(61))
	f.storage.Items[scope+"damaged"] = flip(f.storage.Items[scope+"damaged"], 0)
	f.storage.Items["foreign"] = f.storage.Items["kvwasm1:other:expired"]
	f.storage.Quota = f.storage.Used()

	require.ErrorIs(t, f.tryPut("new", noise(900), kvcore.PutOptions{}), kverr.Quota)
	f.advance(60)
	f.put("new", noise(900))
	assert.Equal(t, []string{"foreign", scope + "alive", scope + "damaged", scope + "new"}, f.storage.Keys())
}

func TestARunOfRefusedPutsScansOnce(t *testing.T) {
	f := newFixture(t)
	f.put("brief", noise(1000), ttl(90))
	f.storage.Quota = f.storage.Used()
	f.advance(50)
	for i := range 100 {
		require.NoError(t, f.use(text([]string{"other", "test"}[i%2]).Units))
		require.ErrorIs(t, f.tryPut("new", noise(900), kvcore.PutOptions{}), kverr.Quota)
	}
	assert.Equal(t, 1, f.storage.Scans)
	f.advance(40)
	f.put("new", noise(900))
}

// The marker of an earlier release's backup can pass for a record that has expired.
func TestASweepSparesWhatIsNoRecord(t *testing.T) {
	f, key := newFixture(t), record.NoteKey([]byte("kvwasm1:other:"), "")
	var marker record.Draft
	f.Codec().Seal(&marker, key, &record.Body{}, 1, nil)
	require.NoError(t, f.storage.Set(new(record.Keys).Only(key), &marker))
	f.storage.Quota = 1
	require.ErrorIs(t, f.tryPut("k", "v", kvcore.PutOptions{}), kverr.Quota)
	require.Contains(t, f.storage.Items, string(key))
}
