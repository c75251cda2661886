// Package store tests the built package on the real localStorage of each engine.
package store

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/tests/harness"
)

const openingError = `new (await import("kvwasm")).LocalStorageKV("a").open().catch(String)`

func TestSuites(t *testing.T) {
	harness.OnEachEngine(t, func(t *testing.T, engine harness.Engine) {
		page := engine.Open(t, harness.ServePackage(t).URL)
		for _, suite := range []string{"opening", "binding", "streams", "faults", "quota", "sharing"} {
			t.Run(suite, func(t *testing.T) { harness.RunSuite(t, page, "store/"+suite+".js") })
		}
		for _, source := range harness.Call[[]string](t, page, "store/opening.js", "sourceNames") {
			page.Reload(t)
			assert.Equal(t, source, harness.Call[string](t, page, "store/opening.js", "openFrom", source))
		}
		if engine.Name == "WebKit" {
			lockedDown := harness.WebKit(t, harness.Profile(t), harness.ServePackage(t).URL, "JSC_useWasm=false")
			assert.Contains(t, harness.Eval[string](t, lockedDown, openingError), "FeatureUnavailable: kvwasm needs WebAssembly")
		}
	})
}

func TestACSPThatBlocksWasmIsNamed(t *testing.T) {
	site := harness.ServePackage(t)
	strict := harness.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "script-src 'self' 'unsafe-inline'")
		site.ServeHTTP(w, r)
	}))
	message := harness.Eval[string](t, harness.Chromium(t, strict.URL), openingError)
	assert.Contains(t, message, "Content Security Policy blocks WebAssembly. Add 'wasm-unsafe-eval'")
}

func TestDataOutlastsAReloadAndARestart(t *testing.T) {
	harness.OnEachEngine(t, func(t *testing.T, engine harness.Engine) {
		url, profile := harness.ServePackage(t).URL, harness.Profile(t)
		browser := engine.Start(t, profile, url)
		harness.Call[any](t, browser, "store/lasting.js", "write")
		browser.Reload(t)
		harness.Call[any](t, browser, "store/lasting.js", "check")
		browser.Quit(t)

		browser = engine.Start(t, profile, url)
		harness.Call[any](t, browser, "store/lasting.js", "check")
		browser.Reload(t)
		harness.Call[any](t, browser, "store/lasting.js", "checkExpired")
	})
}

// written is the metadata of a value in sharing.js.
type written struct{ At int64 }

func TestTwoTabsWriteAtOnce(t *testing.T) {
	url := harness.ServePackage(t).URL
	first := harness.Chromium(t, url)
	tabs := []*harness.Tab{first, first.NewTab(t, url)}
	for i, tab := range tabs {
		harness.Call[any](t, tab, "store/sharing.js", "startWriting", i, harness.Scale(200, 1000))
	}
	for _, tab := range tabs {
		harness.Eval[any](t, tab, "writing")
	}
	assert.Eventually(t, func() bool {
		one, two := harness.Call[[]written](t, tabs[0], "store/sharing.js", "checkWhole"), harness.Call[[]written](t, tabs[1], "store/sharing.js", "checkWhole")
		return len(one) == 7+5+5 && slices.Equal(one, two)
	}, 30*time.Second, 50*time.Millisecond, "the tabs never agreed")
}

func TestAKillTearsNothing(t *testing.T) {
	harness.OnEachEngine(t, func(t *testing.T, engine harness.Engine) {
		url, profile := harness.ServePackage(t).URL, harness.Profile(t)
		browser := engine.Start(t, profile, url)
		var losses []time.Duration
		for kill := range harness.Scale(2, 20) {
			harness.Call[any](t, browser, "store/sharing.js", "startWriting", 0, 1e6)
			started := time.Now()
			time.Sleep(2500*time.Millisecond + time.Duration(kill)*53*time.Millisecond)
			killed := time.Now()
			browser.Kill(t)

			browser = engine.Start(t, profile, url)
			newest := started.UnixMilli()
			for _, value := range harness.Call[[]written](t, browser, "store/sharing.js", "checkWhole") {
				newest = max(newest, value.At)
			}
			if newest > started.UnixMilli() {
				losses = append(losses, killed.Sub(time.UnixMilli(newest)).Round(10*time.Millisecond))
			}
		}
		require.NotEmpty(t, losses, "no write reached the disk, so nothing was tested")
		slices.Sort(losses)
		t.Logf("%d kills left new writes. Those of the last %v were lost at the median, and %v at worst", len(losses), losses[len(losses)/2], losses[len(losses)-1])
	})
}

func TestMemoryStaysLevelAndNothingLeaks(t *testing.T) {
	page := harness.Chromium(t, harness.ServePackage(t).URL)
	mib := harness.Call[struct{ Early, Late, Large float64 }](t, page, "support/workload.js", "memoryUse", harness.Scale(200_000, 1_000_000))
	t.Logf("MiB of wasm memory: %+v", mib)
	assert.LessOrEqual(t, mib.Late, 16.0)
	assert.Less(t, mib.Large, 32.0)
	harness.RunSuite(t, page, "store/leaks.js")
}

func TestDownloadSizes(t *testing.T) {
	wasm, root := harness.DownloadSizes(t)
	t.Logf("wasm %.1f KB, root module %.1f KB", wasm, root)
	assert.LessOrEqual(t, wasm, 850.0)
	assert.LessOrEqual(t, root, 16.0)
}

func TestTypesMatchWorkersTypes(t *testing.T) {
	assert.Empty(t, harness.Run(t, harness.Path(), "npx", "tsc", "-p", "tests/store/types"))
}
