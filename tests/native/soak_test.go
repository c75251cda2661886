//go:build soak

package native

import (
	"testing"

	"kvwasm/tests/harness"
)

func TestRealSizes(t *testing.T) {
	const photos, notes = 250, 20_000
	// It takes a while, so the first engine has the web build and the last its own phone.
	engines := harness.Engines(t)
	last := engines[len(engines)-1]
	for platform, engine := range map[string]harness.Engine{"web": engines[0], phoneOf(last): last} {
		t.Run(engine.Name+"/"+platform, func(t *testing.T) {
			page := engine.Open(t, harness.ServePackage(t).Phone(t, platform, harness.PhoneOptions{}).URL)
			harness.Call[any](t, page, "native/roomy.js", "write", photos, notes)
			page.Reload(t)
			harness.Call[any](t, page, "native/roomy.js", "check", photos, notes)
			harness.Eval[any](t, page, "localStorage.clear()")
			harness.Call[any](t, page, "native/roomy.js", "check", photos, notes)
		})
	}
}
