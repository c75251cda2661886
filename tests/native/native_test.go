// Package native tests CapacitorKV on the Filesystem plugin's web build, and on its real JavaScript over the native rig.
package native

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"kvwasm/tests/harness"
)

func phoneOf(engine harness.Engine) string {
	return map[string]string{"Chromium": "android", "WebKit": "ios"}[engine.Name]
}

// onEachPhone runs a test on the web build and on each engine's own kind of phone. A soak tries every pair.
func onEachPhone(t *testing.T, test func(t *testing.T, engine harness.Engine, url string)) {
	harness.OnEachEngine(t, func(t *testing.T, engine harness.Engine) {
		for _, platform := range harness.Platforms {
			if platform == "web" || platform == phoneOf(engine) || harness.Scale(0, 1) == 1 {
				t.Run(platform, func(t *testing.T) {
					test(t, engine, harness.ServePackage(t).Phone(t, platform, harness.PhoneOptions{}).URL)
				})
			}
		}
	})
}

func TestSuites(t *testing.T) {
	onEachPhone(t, func(t *testing.T, engine harness.Engine, url string) {
		page := engine.Open(t, url)
		for _, suite := range []string{"wipes", "failing", "large", "frozen"} {
			t.Run(suite, func(t *testing.T) { harness.RunSuite(t, page, "native/"+suite+".js") })
		}
		t.Run("a wipe and a reload", func(t *testing.T) {
			harness.Call[any](t, page, "native/wipes.js", "beforeEviction")
			page.Reload(t)
			harness.Call[any](t, page, "native/wipes.js", "afterEviction")
		})
		t.Run("a put in pagehide, after a hidden page has let go", func(t *testing.T) {
			harness.Call[any](t, page, "native/pages.js", "saveInPagehide")
			harness.Call[any](t, page, "native/pages.js", "hide")
			page.Reload(t)
			assert.Contains(t, harness.Call[string](t, page, "native/wipes.js", "current"), "draft=saved")
		})
	})
}

func TestHistories(t *testing.T) {
	harness.OnEachEngine(t, func(t *testing.T, engine harness.Engine) {
		harness.OnEachPlatform(t, func(t *testing.T, platform string) {
			phone := harness.ServePackage(t).Phone(t, platform, harness.PhoneOptions{Delay: time.Millisecond})
			page := engine.Open(t, phone.URL)
			for seed := range harness.Scale(1, 8) {
				harness.Call[any](t, page, "native/history.js", "history", 100*len(platform)+10*len(engine.Name)+seed)
			}
		})
	})
}

func TestManyKeysOpenAtOnce(t *testing.T) {
	harness.OnEachEngine(t, func(t *testing.T, engine harness.Engine) {
		platform := phoneOf(engine)
		page := engine.Open(t, harness.ServePackage(t).Phone(t, platform, harness.PhoneOptions{}).URL)
		harness.Call[any](t, page, "native/roomy.js", "manyKeys", harness.Scale(2000, 50_000))
	})
}

// The files are the rig's, which a kill leaves as they are, as it does a phone's.
func TestAKillKeepsWhatWasFlushed(t *testing.T) {
	harness.OnEachEngine(t, func(t *testing.T, engine harness.Engine) {
		platform := phoneOf(engine)
		url, profile := harness.ServePackage(t).Phone(t, platform, harness.PhoneOptions{}).URL, harness.Profile(t)
		browser := engine.Start(t, profile, url)
		for range harness.Scale(1, 3) {
			for last, want := range map[string]string{"put": "k=new", "clear": ""} {
				harness.Call[any](t, browser, "native/wipes.js", "writeAfterAWipe", last)
				browser.Kill(t)
				browser = engine.Start(t, profile, url)
				assert.Equal(t, want, harness.Call[string](t, browser, "native/wipes.js", "current"))
			}
		}
	})
}

// A frame has its own copy of the modules, and shares storage and locks as a tab does.
func TestASecondPage(t *testing.T) {
	harness.OnEachEngine(t, func(t *testing.T, engine harness.Engine) {
		harness.RunSuite(t, engine.Open(t, harness.ServePackage(t).URL), "native/pages.js")
	})
}

func TestTwoTabsShareANamespace(t *testing.T) {
	url := harness.ServePackage(t).URL
	first := harness.Chromium(t, url)
	tabs := map[string]*harness.Tab{"a": first, "b": first.NewTab(t, url)}
	want := []string{"shared"}
	for name, tab := range tabs {
		harness.Call[any](t, tab, "native/wipes.js", "startWriting", name)
		for i := 1; i < 40; i += 2 {
			want = append(want, fmt.Sprintf("%s:%d", name, i))
		}
	}
	for _, tab := range tabs {
		harness.Eval[any](t, tab, "writing")
	}
	assert.ElementsMatch(t, want, harness.Call[[]string](t, first, "native/wipes.js", "namesAfterAWipe"))
}

func TestAMissingPluginIsNamed(t *testing.T) {
	const cure = "FeatureUnavailable: CapacitorKV needs the Filesystem plugin. Run `npm install @capacitor/filesystem` and `npx cap sync`"

	t.Run("not in the native project", func(t *testing.T) {
		page := harness.Chromium(t, harness.ServePackage(t).URL)
		// By this Capacitor knows that it is on Android, where no plugin has announced itself.
		harness.Eval[any](t, page, `void (window.androidBridge = {})`)
		assert.Contains(t, harness.Call[string](t, page, "native/wipes.js", "openingError"), cure)
	})
	t.Run("not installed", func(t *testing.T) {
		site := harness.ServePackage(t)
		site.Handle("/tests/support/filesystem.js", http.NotFoundHandler())
		opening := `new (await import("kvwasm/native")).CapacitorKV("a").open().catch(String)`
		assert.Contains(t, harness.Eval[string](t, harness.Chromium(t, site.URL), opening), cure)
	})
}
