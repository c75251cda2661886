package bench

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"kvwasm/tests/harness"
)

// coldStart times opening and a first get in a new Chromium, with an empty Go program as the yardstick.
func coldStart(b *testing.B) row {
	dir := b.TempDir()
	harness.Run(b, harness.Path(), "env", "GOOS=js", "GOARCH=wasm", "go", "build", "-ldflags=-s -w", "-o", filepath.Join(dir, "empty.wasm"), "./tests/bench/empty")
	goRoot := strings.TrimSpace(harness.Run(b, dir, "go", "env", "GOROOT"))
	harness.Run(b, dir, "cp", filepath.Join(goRoot, "lib", "wasm", "wasm_exec.js"), ".")

	contenders := []*struct {
		name, function, platform string
		seed                     []any // keys, more values, and the size of those
		url, profile             string
		times                    []float64
	}{
		{name: "yardstick", function: "emptyGo", platform: "web", seed: []any{1, 0, 0}},
		{name: "one key", function: "localStorageKV", platform: "web", seed: []any{1, 0, 0}},
		{name: "many keys", function: "localStorageKV", platform: "android", seed: []any{50_000, 0, 0}},
		{name: "many keys in files", function: "capacitorKV", platform: "android", seed: []any{50_000, 1, 8}},
		{name: "small values", function: "capacitorKV", platform: "android", seed: []any{1, 250, 8}},
		{name: "a gigabyte", function: "capacitorKV", platform: "android", seed: []any{1, 250, 4e6}},
	}
	for _, c := range contenders {
		site := harness.ServePackage(b)
		site.Handle("/empty/", http.StripPrefix("/empty", http.FileServer(http.Dir(dir))))
		c.url, c.profile = site.Phone(b, c.platform, harness.PhoneOptions{}).URL, harness.Profile(b)
		tab := harness.ChromiumWithProfile(b, c.profile, c.url)
		harness.Call[any](b, tab, "bench/start.js", "seed", c.seed...)
		time.Sleep(4 * time.Second) // Quitting does not wait for a large storage to be saved.
		tab.Quit(b)
	}
	for range 7 {
		for _, c := range contenders {
			// No cached download or code, as after an install or an update.
			harness.Run(b, c.profile, "rm", "-rf", "Default/Cache", "Default/Code Cache")
			tab := harness.ChromiumWithProfile(b, c.profile, c.url)
			time.Sleep(time.Second) // The browser's own start-up goes on for a while.
			c.times = append(c.times, 1000*harness.Call[float64](b, tab, "bench/start.js", c.function))
			tab.Quit(b)
		}
	}
	start := row{"start", map[string]float64{}}
	for _, c := range contenders {
		start.of[c.name] = slices.Sorted(slices.Values(c.times))[len(c.times)/2]
	}
	return start
}
