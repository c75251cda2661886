package kvcore_test

import (
	"errors"
	"flag"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/room"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var (
	seeds = flag.Int("seeds", 10, "how many histories TestAgainstAMap runs")
	calls = flag.Int("calls", 500, "how many calls each has")
)

// model is one namespace beside the map that says what it should hold.
type model struct {
	*fixture
	want map[string]entry
}

var (
	anyKey   = rapid.StringOfN(rapid.SampledFrom([]rune("ab:\x00\x01é～🔑")), 1, 3, -1)
	anyValue = rapid.Custom(func(t *rapid.T) string {
		size := rapid.SampledFrom([]int{0, 1, 30, 31, 300, 2000, 9000, block + 1}).Draw(t, "size")
		return rapid.SampledFrom([]string{noise(size), strings.Repeat("v", size), strings.Repeat("é", size/2)}).Draw(t, "value")
	})
)

func (m *model) live(prefix string) (all entries) {
	for _, key := range slices.Sorted(maps.Keys(m.want)) {
		if e := m.want[key]; strings.HasPrefix(key, prefix) && (e.Expiration == 0 || e.Expiration > *m.ms/1000) {
			all = append(all, e)
		}
	}
	return all
}

func (m *model) lookUp(key string) entry {
	if all := m.live(key); len(all) > 0 && all[0].Key == key {
		return entry{Value: all[0].Value, Metadata: all[0].Metadata}
	}
	return missing
}

func (m *model) drawPair(t *rapid.T) (pair, entry) {
	e := entry{Key: anyKey.Draw(t, "key"), Value: anyValue.Draw(t, "value")}
	e.Metadata = rapid.SampledFrom([]string{"", "0", `"` + strings.Repeat("m", 200) + `"`}).Draw(t, "metadata")
	options := metadata(e.Metadata)
	if seconds := rapid.SampledFrom([]int64{0, 60, 61, 600}).Draw(t, "seconds"); seconds > 0 {
		if e.Expiration = *m.ms/1000 + seconds; rapid.Bool().Draw(t, "fixed") {
			options.Expiration = number(float64(e.Expiration))
		} else {
			options.TTL = number(float64(seconds))
		}
	}
	return pair{e.Key, e.Value, options}, e
}

// step makes one call, and reports whether the quota refused it.
func (m *model) step(t *rapid.T) (refused bool) {
	var err error
	var written entries
	switch key := anyKey.Draw(t, "key"); rapid.IntRange(0, 11).Draw(t, "call") {
	case 0, 1, 2, 3:
		p, e := m.drawPair(t)
		written, err = entries{e}, m.tryPut(p.key, p.value, p.options)
	case 4:
		p, e := m.drawPair(t)
		q, f := m.drawPair(t)
		written = entries{e, f}
		_, err = m.tryImport(true, p, q)
	case 5:
		require.NoError(t, m.tryDelete(key))
		delete(m.want, key)
	case 6:
		require.NoError(t, m.Clear(text(key)))
		maps.DeleteFunc(m.want, func(name string, _ entry) bool { return strings.HasPrefix(name, key) })
	case 7:
		m.seemUsed(rapid.SampledFrom([]int{0, room.Quota / 2}).Draw(t, "use")) // So each form replaces each other.
		*m.ms += rapid.Int64Range(0, 90_000).Draw(t, "ms")
	case 8:
		prefix := string([]rune(key)[1:])
		want := m.live(prefix)
		for i := range want {
			want[i].Value = ""
		}
		require.Equal(t, want, m.list(prefix, rapid.IntRange(1, 9).Draw(t, "limit")))
	default:
		require.Equal(t, m.lookUp(key), m.get(key))
	}

	if errors.Is(err, kverr.Quota) {
		return true
	}
	require.NoError(t, err)
	for _, e := range written {
		m.want[e.Key] = e
	}
	return false
}

func TestAgainstAMap(t *testing.T) {
	for name, value := range map[string]string{"seed": "1", "checks": strconv.Itoa(*seeds), "nofailfile": "true"} {
		require.NoError(t, flag.Set("rapid."+name, value))
	}
	refusals := 0
	rapid.Check(t, func(t *rapid.T) {
		f := newFixture(t)
		f.storage.Quota = 100_000
		f.storage.Items["foreign"] = "untouched!"
		models := []*model{{f, map[string]entry{}}, {f.in("test:a"), map[string]entry{}}}
		for range *calls {
			if rapid.SampledFrom(models).Draw(t, "namespace").step(t) {
				refusals++
			}
			f.storage.Held = f.storage.Held[:1]
		}
		for _, m := range models {
			require.Equal(t, m.live("").keys(), m.keys())
			for _, key := range m.keys() {
				require.Equal(t, m.lookUp(key), m.get(key))
			}
		}
		require.Equal(t, "untouched!", f.storage.Items["foreign"])
	})
	t.Logf("%d histories of %d calls; the quota refused %d", *seeds, *calls, refusals)
	require.Positive(t, refusals, "the quota was never tight")
}
