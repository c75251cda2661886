package room_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore/record/recordtest"
	"kvwasm/kvcore/room"
)

func TestOnlyALightlyUsedStorageTakesValuesAsTheyAre(t *testing.T) {
	const tenth = room.Quota / 10
	require.True(t, room.AsIs(tenth-100, 100))
	require.False(t, room.AsIs(tenth-100, 101))
	require.True(t, room.AsIs(0, 2*tenth), "one large document")
	require.False(t, room.AsIs(0, 2*tenth+1))
}

func used(t *testing.T, g *room.Gauge) int {
	used, err := g.Used(1)
	require.NoError(t, err)
	return used
}

func TestAGaugeFollowsWritesWithoutAskingTheStorage(t *testing.T) {
	storage := recordtest.New()
	storage.Ballast = 1000
	g := room.NewGauge(storage, 2)
	require.Equal(t, 1000, used(t, g))

	storage.Calls = 0
	g.Replace(0, g.Cost([]byte("key"), 10, true))
	require.Equal(t, []int{1023, 0}, []int{used(t, g), storage.Calls})
	g.Forget()
	require.Equal(t, 1000, used(t, g))
}

func TestAGaugeNoticesAWipe(t *testing.T) {
	storage := recordtest.New()
	storage.Items["key"] = string(make([]byte, room.Quota))
	g := room.NewGauge(storage, 1)
	require.False(t, room.AsIs(used(t, g), 1))
	clear(storage.Items)
	require.Zero(t, used(t, g))
}
