package host

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"kvwasm/tests/harness"
)

// In app/, libraries and Web Workers that know nothing of kvwasm write to a local route, some before the host starts.
func TestAnApp(t *testing.T) {
	dist := t.TempDir()
	dev := harness.StartNode(t, "app", "serve.js", dist)
	built := harness.Serve(t, http.FileServer(http.Dir(dist)))

	expectEveryWrite := func(t *testing.T, page harness.Page) {
		harness.WaitFor(t, page, "globalThis.done")
		got := harness.Eval[struct {
			Threads []int
			Keys    []string
		}](t, page, "await done")
		assert.Equal(t, []int{204, 204, 204}, got.Threads)
		assert.ElementsMatch(t, []string{
			"early-fetch", "early-xhr", "saved-fetch", "saved-xhr", "classic-fetch",
			"module-thread", "classic-thread", "inline-thread",
		}, got.Keys)
	}
	harness.OnEachEngine(t, func(t *testing.T, engine harness.Engine) {
		t.Run("built", func(t *testing.T) {
			page := engine.Open(t, built.URL)
			expectEveryWrite(t, page)
			page.Goto(t, built.URL+"/esbuild/") // A listing of the folder, which has no script.
			assert.Equal(t, []int{204, 204}, harness.Eval[[]int](t, page, `(await import("./saves-first.js")).statuses()`))
		})
		t.Run("in the dev server, which reloads the module that starts the host", func(t *testing.T) {
			page := engine.Open(t, dev.URL)
			expectEveryWrite(t, page)
			harness.Eval[any](t, page, `void await fetch("/touch")`)
			harness.WaitFor(t, page, `await (await fetch("/api/start")).json() === 2`)
		})
	})
}
