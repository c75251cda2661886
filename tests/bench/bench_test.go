// Package bench measures the built package, and writes the figures in the docs.
// Run it with `make bench`. With ROWS set to a regular expression, it times just
// the rows whose names match, against the baselines alone, and writes nothing.
package bench

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"

	"kvwasm/tests/harness"
)

// A row is one figure for each store: microseconds, or for capacity bytes.
type row struct {
	name string
	of   map[string]float64
}

func (r row) ratio(store, to string) float64 { return r.of[store] / r.of[to] }

// results are one engine's.
type results struct {
	engine                             string
	speed, halfFull, listing, capacity []row
	yardsticks                         []row // each has a "kvwasm" and a "yardstick"
	scale                              []row // on the web build, and on the native rig

	// These are measured in Chromium alone.
	start  row
	memory struct{ Early, Late, Large float64 }
}

// A run is one engine's measuring of the rows that are wanted.
type run struct {
	*testing.B
	engine harness.Engine
	wanted *regexp.Regexp
}

func (r run) whole() bool { return r.wanted.String() == "" }

func BenchmarkEverything(b *testing.B) {
	wanted := regexp.MustCompile(os.Getenv("ROWS"))
	var all []*results
	for _, engine := range harness.Engines(b) {
		all = append(all, run{b, engine, wanted}.measure())
	}
	if wanted.String() == "" {
		publish(b, all)
	}
}

func (r run) measure() *results {
	fmt.Println(r.engine.Name)
	got, chromium := &results{engine: r.engine.Name}, r.engine.Name == "Chromium"
	page := r.engine.Open(r, harness.ServePackage(r).URL)
	if r.whole() && chromium {
		got.memory = harness.Call[struct{ Early, Late, Large float64 }](r, page, "support/workload.js", "memoryUse", 1_000_000)
	}
	got.speed = r.rows(page, "", "bench/speed.js", "speed", !r.whole())
	got.halfFull = r.rows(page, "half full: ", "bench/speed.js", "halfFull", true)
	got.listing = r.rows(page, "", "bench/speed.js", "listing", true)
	if chromium {
		got.yardsticks = r.rows(page, "", "bench/tools.js")
	}
	got.yardsticks = append(got.yardsticks, r.rows(page, "web build: ", "bench/files.js")...)
	if r.whole() {
		got.capacity = capacity(r.B, page)
	}
	page.Kill(r)

	if r.wanted.MatchString("native rig: put of 5 MB, get of 5 MB, longest task") {
		platform := map[bool]string{true: "android", false: "ios"}[chromium]
		page = r.engine.Open(r, harness.ServePackage(r).Phone(r, platform, harness.PhoneOptions{}).URL)
		got.yardsticks = append(got.yardsticks, r.rows(page, "native rig: ", "bench/files.js")...)
		page.Kill(r)
	}
	for _, platform := range []string{"web", "android"} {
		if chromium && r.wanted.MatchString("scale: "+platform) {
			got.scale = append(got.scale, printed(scale(r.B, platform)))
		}
	}
	if r.wanted.MatchString("host") {
		got.yardsticks = append(got.yardsticks, hostRows(r.B, r.engine)...)
	}
	if chromium && r.wanted.MatchString("start") {
		got.start = printed(coldStart(r.B))
	}
	if len(got.speed) > 0 {
		fmt.Printf("%.2f times the baseline's speed\n\n", meanSpeedUp(got.speed, "baseline"))
	}
	return got
}

// rows measures those of a module's rows that are wanted, with a label in front of their names.
func (r run) rows(page harness.Page, label, module string, args ...any) (rows []row) {
	for _, name := range harness.Call[[]string](r, page, module, "names", args...) {
		if r.wanted.MatchString(label + name) {
			figures := harness.Call[map[string]float64](r, page, module, "measure", append([]any{name}, args...)...)
			rows = append(rows, printed(row{label + name, figures}))
		}
	}
	return rows
}

func printed(r row) row {
	fmt.Printf("%-40s", r.name)
	for _, store := range slices.Sorted(maps.Keys(r.of)) {
		fmt.Printf(" %s %-7s", store, digits(r.of[store]))
	}
	fmt.Println()
	return r
}

func capacity(b *testing.B, page harness.Page) (rows []row) {
	for _, kind := range []string{"bytes", "JSON", "text"} {
		for _, kib := range []int{1, 16, 64} {
			held := harness.Call[map[string]float64](b, page, "bench/room.js", "capacity", kind, kib<<10)
			rows = append(rows, printed(row{fmt.Sprintf("%s, %d KiB", kind, kib), held}))
		}
	}
	return rows
}
