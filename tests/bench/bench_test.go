// Package bench measures the built package, and writes the figures in the docs.
// Run it with `make bench`. With ROWS set to a regular expression, it prints
// just those rows of the speed and yardstick tables, and writes nothing.
package bench

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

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
	engine   string
	speed    []row
	capacity []row

	// These are measured in Chromium alone.
	tools  []row
	start  row
	memory struct{ Early, Late, Large float64 }
	copy   struct{ PerWrite, Largest, StoredBytes float64 }
}

func BenchmarkEverything(b *testing.B) {
	wanted := regexp.MustCompile(os.Getenv("ROWS"))
	whole := wanted.String() == ""
	var all []*results
	for _, engine := range harness.Engines(b) {
		site := harness.ServePackage(b)
		page := engine.Open(b, site.URL)
		r := &results{engine: engine.Name}
		chromium := engine.Name == "Chromium"
		if whole && chromium {
			r.memory = harness.Call[struct{ Early, Late, Large float64 }](b, page, "support/workload.js", "memoryUse", 1_000_000)
		}
		r.speed = measure(b, page, "bench/speed.js", harness.Call[[]string](b, page, "bench/speed.js", "names"), wanted)
		if chromium {
			r.tools = measure(b, page, "bench/tools.js", []string{"host", "import", "clear", "export", "copy"}, wanted)
		}
		if whole {
			r.capacity = capacity(b, page)
		}
		if whole && chromium {
			r.copy = harness.Call[struct{ PerWrite, Largest, StoredBytes float64 }](b, page, "bench/room.js", "copyCost")
		}
		page.Quit(b)
		if chromium && wanted.MatchString("start") {
			r.start = coldStart(b, site)
		}
		fmt.Printf("%s: %.2f times the baseline's speed\n\n", r.engine, r.meanSpeedUp("baseline"))
		all = append(all, r)
	}
	if whole {
		publish(b, all)
	}
}

func measure(b *testing.B, page harness.Page, module string, names []string, wanted *regexp.Regexp) (rows []row) {
	for _, name := range names {
		if wanted.MatchString(name) {
			rows = append(rows, printed(row{name, harness.Call[map[string]float64](b, page, module, "measure", name)}))
		}
	}
	return rows
}

func printed(r row) row {
	fmt.Printf("%-40s", r.name)
	for _, store := range append(slices.Clone(storeNames), "yardstick") {
		if figure, found := r.of[store]; found {
			fmt.Printf(" %s %-7s", store, digits(figure))
		}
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

// coldStart gives kvwasm one key to find, and then 10,000, and times an empty Go program as the yardstick.
func coldStart(b *testing.B, site *harness.Site) row {
	dir := b.TempDir()
	harness.Run(b, harness.Path(), "env", "GOOS=js", "GOARCH=wasm", "go", "build", "-ldflags=-s -w", "-o", filepath.Join(dir, "empty.wasm"), "./tests/bench/empty")
	goRoot := strings.TrimSpace(harness.Run(b, dir, "go", "env", "GOROOT"))
	harness.Run(b, dir, "cp", filepath.Join(goRoot, "lib", "wasm", "wasm_exec.js"), ".")
	site.Handle("/empty/", http.StripPrefix("/empty", http.FileServer(http.Dir(dir))))

	type contender struct {
		name, function, profile string
		keys                    int
		times                   []float64
	}
	contenders := []*contender{{name: "kvwasm", function: "kvwasm", keys: 1}, {name: "full", function: "kvwasm", keys: 10_000}, {name: "yardstick", function: "emptyGo", keys: 1}}
	for _, c := range contenders {
		c.profile = harness.Profile(b)
		tab := harness.ChromiumWithProfile(b, c.profile, site.URL)
		harness.Call[any](b, tab, "bench/start.js", "seed", c.keys)
		tab.Quit(b)
	}
	for range 15 {
		for _, c := range contenders {
			// No cached download or code, as after an install or an update.
			harness.Run(b, c.profile, "rm", "-rf", "Default/Cache", "Default/Code Cache")
			tab := harness.ChromiumWithProfile(b, c.profile, site.URL)
			time.Sleep(time.Second) // The browser's own start-up goes on for a while.
			c.times = append(c.times, 1000*harness.Call[float64](b, tab, "bench/start.js", c.function))
			tab.Quit(b)
		}
	}
	start := row{"start", map[string]float64{}}
	for _, c := range contenders {
		start.of[c.name] = slices.Sorted(slices.Values(c.times))[len(c.times)/2]
	}
	fmt.Println("start", start.of)
	return start
}
