package runtime

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/tests/harness"
)

// The Worker lies outside Vite's root, and is written as Cloudflare's Vite plugin allows.
var viteApp = map[string]string{
	"page/index.html": `<!doctype html><link rel="icon" href="data:,"><script type="module" src="./main.js"></script>`,
	"page/main.js": `import { workersCapacitor } from "kvwasm/capacitor";
		globalThis.runtime = workersCapacitor({ baseURL: "https://worker.invalid/api" });`,
	"shared/greeting.ts": `export const greeting: string = "hello";`,
	"shared/page.md":     "# Zoë",
	"worker/late.ts":     `export const late: string = "late";`,
	"worker/index.ts": `import { greeting } from "@/greeting";
		import page from "~page.md?raw";
		import { late } from "./late";
		export default { fetch(request: Request) {
			if (request.method === "PUT") throw new Error("thrown by the Worker");
			return new Response([greeting, __EDITION__, page, late].join());
		} };`,
}

func TestUnderVite(t *testing.T) {
	app := harness.Project(t, viteApp)
	dev := harness.StartNode(t, ".", "vite.js", app)
	expectAnswer := func(t *testing.T, page harness.Page) {
		harness.WaitFor(t, page, "globalThis.runtime")
		assert.Equal(t, "hello,first,# Zoë,late", harness.Eval[string](t, page, `(await fetch("/api")).text()`))
	}

	t.Run("aliases, define and ?raw", func(t *testing.T) {
		expectAnswer(t, harness.Chromium(t, harness.Serve(t, http.FileServer(http.Dir(filepath.Join(app, "page", "dist")))).URL))
	})
	t.Run("the source map has the Worker", func(t *testing.T) {
		mapped, err := os.ReadFile(filepath.Join(app, "mapped.json"))
		require.NoError(t, err)
		assert.JSONEq(t, `{"file": "../../../worker/index.ts", "line": 5}`, string(mapped))
		maps, err := filepath.Glob(filepath.Join(app, "page", "dist", "assets", "index-*.map"))
		require.NoError(t, err)
		require.Len(t, maps, 1)
		text, err := os.ReadFile(maps[0])
		require.NoError(t, err)
		assert.NotContains(t, string(text), app, "a path on this machine")
	})
	t.Run("the dev server recovers when a missing file appears", func(t *testing.T) {
		page := harness.Chromium(t, dev.URL)
		for _, file := range []string{"worker/late", "shared/greeting"} {
			overlay := `document.querySelector("vite-error-overlay")?.shadowRoot.textContent`
			harness.WaitFor(t, page, overlay+`.includes("/`+filepath.Base(file)+`")`)
			path := filepath.Join(app, file+".ts")
			page.AwaitReload(t, func() { require.NoError(t, os.Rename(path+".away", path)) })
		}
		expectAnswer(t, page)
	})
}
