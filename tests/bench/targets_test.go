package bench

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// targets are the lines of the table that says which were met.
type targets []string

func (t *targets) add(what, figure, target string, met bool) {
	*t = append(*t, what+" | "+figure+" | "+target+" | "+map[bool]string{true: "met", false: "**missed**"}[met])
}

func (t *targets) atLeast(what string, ratio, target float64) {
	t.add(what, times(ratio), fmt.Sprint("≥ ", target, "×"), ratio >= target)
}

func (t *targets) atMost(what string, r row, store, to string, target float64) {
	figure := fmt.Sprintf("%s (%s and %s µs)", times(r.ratio(store, to)), digits(r.of[store]), digits(r.of[to]))
	t.add(what, figure, fmt.Sprint("≤ ", target, "×"), r.ratio(store, to) <= target)
}

func (t *targets) yardstick(what string, r *results, name string, target float64) {
	t.atMost(what, find(r.yardsticks, name), "kvwasm", "yardstick", target)
}

var smallText = regexp.MustCompile(`^(get|put) (text|Japanese|random text|JSON), \d+ (B|KiB)$`)

func targetTable(c, webkit *results) string {
	var t targets
	t.atLeast("Speed over the baseline, geometric mean", meanSpeedUp(c.speed, "baseline"), 2)
	t.atLeast("… over `toBase64`", meanSpeedUp(c.speed, "toBase64"), 1.2)
	t.atLeast("… over the baseline, in WebKit", meanSpeedUp(webkit.speed, "baseline"), 1.7)
	text := slices.DeleteFunc(slices.Clone(c.speed), func(r row) bool { return !smallText.MatchString(r.name) })
	slowest := slices.MinFunc(text, func(a, b row) int { return int(1000 * (a.ratio("baseline", "kvwasm") - b.ratio("baseline", "kvwasm"))) })
	t.atLeast("Text and JSON up to 16 KiB, over the baseline", meanSpeedUp(text, "baseline"), 2.5)
	t.atLeast("… in the worst row ("+slowest.name+")", slowest.ratio("baseline", "kvwasm"), 1)
	for _, r := range c.listing {
		costs := slices.Sorted(maps.Values(r.of))
		figure := fmt.Sprintf("%s (%.2f, %.2f and %.2f µs)", times(costs[2]/costs[0]), r.of["1000"], r.of["10000"], r.of["100000"])
		t.add("Spread of the cost of a key among 1,000, 10,000 and 100,000: "+r.name, figure, "≤ 2×", costs[2] <= 2*costs[0])
	}
	t.yardstick("A request through the host with the plugin, against `worker.fetch`", c, "host with the plugin", 2)
	t.yardstick("… in WebKit", webkit, "host with the plugin", 2)
	t.yardstick("… without the plugin", c, "host without the plugin", 2)
	t.yardstick("import of 10,000 pairs, against `setItem`", c, "import", 2)
	t.yardstick("clear of 10,000 pairs, against `removeItem`", c, "clear", 1.5)
	t.yardstick("export of 10,000 pairs, against list and get", c, "export", 1)

	t.yardstick("A small put in `CapacitorKV`, against `LocalStorageKV`", c, "small put", 1)
	t.yardstick("… and a small get", c, "small get", 1.2)
	for _, r := range []*results{c, webkit} {
		for _, platform := range []string{"web build", "native rig"} {
			where := " (" + r.engine + ", " + platform + ")"
			t.yardstick("A put of 5 MB, against one `writeFile`"+where, r, platform+": put of 5 MB", 1)
			t.yardstick("… a get, against one `readFile`", r, platform+": get of 5 MB", 1)
			ms := find(r.yardsticks, platform+": longest task").of["kvwasm"] / 1000
			t.add("… the longest task while it is streamed in and out", digits(ms)+" ms", "≤ 50 ms", ms <= 50)
		}
	}

	t.atMost("Cold open and first get, against an empty Go program", c.start, "one key", "yardstick", 1.25)
	t.atMost("… `CapacitorKV` against `LocalStorageKV`, with 50,000 keys", c.start, "many keys in files", "many keys", 1.5)
	t.atMost("… `CapacitorKV` with 1 GB, against the same keys with small values", c.start, "a gigabyte", "small values", 1)
	t.add("Wasm memory after 100,000 and 1,000,000 calls", fmt.Sprintf("%.1f and %.1f MiB", c.memory.Early, c.memory.Late), "level, ≤ 16 MiB", c.memory.Late <= min(16, c.memory.Early+1))
	t.add("… after a 25 MiB value stored, and one refused", fmt.Sprintf("%.1f MiB", c.memory.Large), "< 32 MiB", c.memory.Large < 32)
	return table("What | Measured | Target | Result", t)
}
