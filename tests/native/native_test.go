// Package native tests CapacitorKV on the Filesystem plugin's real web implementation.
package native

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"kvwasm/tests/harness"
)

func TestSuites(t *testing.T) {
	harness.OnEachEngine(t, func(t *testing.T, engine harness.Engine) {
		page := engine.Open(t, harness.ServePackage(t).URL)
		harness.RunSuite(t, page, "native/copying.js")
		if engine.Name == "Chromium" { // The faults are the same on any engine, and take a while.
			harness.RunSuite(t, page, "native/failing.js")
			for seed := range harness.Scale(2, 50) {
				harness.Call[any](t, page, "native/history.js", "history", seed)
			}
		}
		t.Run("a wipe and a reload", func(t *testing.T) {
			harness.Call[any](t, page, "native/copying.js", "beforeEviction")
			page.Reload(t)
			harness.Call[any](t, page, "native/copying.js", "afterEviction")
		})
	})
}

func TestTwoTabsShareTheCopy(t *testing.T) {
	url := harness.ServePackage(t).URL
	first := harness.Chromium(t, url)
	tabs := map[string]*harness.Tab{"a": first, "b": first.NewTab(t, url)}
	want := []string{"shared"}
	for name, tab := range tabs {
		harness.Call[any](t, tab, "native/copying.js", "startWriting", name)
		for i := 1; i < 40; i += 2 {
			want = append(want, fmt.Sprintf("%s:%d", name, i))
		}
	}
	for _, tab := range tabs {
		harness.Eval[any](t, tab, "writing")
	}
	assert.ElementsMatch(t, want, harness.Call[[]string](t, first, "native/copying.js", "namesAfterAWipe"))
}

func TestAMissingPluginIsNamed(t *testing.T) {
	const cure = "FeatureUnavailable: CapacitorKV needs the Filesystem plugin. Run `npm install @capacitor/filesystem` and `npx cap sync`"

	t.Run("not in the native project", func(t *testing.T) {
		page := harness.Chromium(t, harness.ServePackage(t).URL)
		// By this Capacitor knows that it is on Android, where no plugin has announced itself.
		harness.Eval[any](t, page, `void (window.androidBridge = {})`)
		assert.Contains(t, harness.Call[string](t, page, "native/copying.js", "openingError"), cure)
	})
	t.Run("not installed", func(t *testing.T) {
		site := harness.ServePackage(t)
		site.Handle("/tests/support/filesystem.js", http.NotFoundHandler())
		opening := `new (await import("kvwasm/native")).CapacitorKV("a").open().catch(String)`
		assert.Contains(t, harness.Eval[string](t, harness.Chromium(t, site.URL), opening), cure)
	})
}
