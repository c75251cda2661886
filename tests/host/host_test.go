// Package host tests the Worker host and the build plugin in a browser, with
// real workerd as the deployed Worker.
package host

import (
	"encoding/json"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/tests/harness"
)

const placed = `"kvExecution": {"KV": "local", "TEAM": "remote"}, `

const solo = `"execution": "local", "kvExecution": {"KV": "local"}`

const routes = placed + `"execution": [
	{"path": "/api/local/*", "bindings": ["KV", "PLACE", "SETTINGS"]},
	{"path": "/api/read", "method": "GET", "bindings": ["KV"]},
	{"path": "/api/item/:id", "method": "put", "bindings": ["KV"]},
	{"path": "/api/café", "bindings": ["KV"]},
	{"path": "/api/café/", "method": "POST", "bindings": ["TEAM"]},
	{"path": "/api/nothing", "bindings": []},
	{"path": "/api/team/*", "bindings": ["KV", "TEAM"]},
	{"path": "/api/files", "bindings": ["KV", "FILES"]},
	{"path": "/api/sql", "bindings": ["KV", "DB"]},
	{"path": "/api/all"},
	{"path": "/api/local/secret", "bindings": ["TEAM"]},
	{"path": "/api/team/:id/mine/*", "bindings": ["KV"]}
]`

// serveThirdParty starts an origin that is neither the app's nor the Worker's.
// It answers with the headers that it received.
func serveThirdParty(t *testing.T) string {
	return harness.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "*, Authorization")
		_ = json.NewEncoder(w).Encode(r.Header)
	})).URL
}

func TestWithoutThePlugin(t *testing.T) {
	site := harness.ServePackage(t)
	site.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) })
	site.HandleFunc("/frame", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
		w.Header().Set("Content-Type", "application/xhtml+xml") // WebKit's harness would take over an HTML page.
		_, _ = io.WriteString(w, `<script xmlns="http://www.w3.org/1999/xhtml" src="/dist/hook.script.js"/>`)
	})
	site.HandleFunc("/thread.js", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, r.URL.Query().Get("code"))
	})
	// On an isolated page, WebKit wants this header on each module that a Web Worker imports.
	site.HandleFunc("/dist/{file}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
		w.Header().Set("Cache-Control", "no-store")
		http.ServeFile(w, r, harness.Path("dist", r.PathValue("file")))
	})
	site.HandleFunc("/core", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, harness.Path("dist", "kv.wasm"))
	})
	harness.OnEachEngine(t, func(t *testing.T, engine harness.Engine) {
		page := engine.Open(t, site.URL)
		t.Run("with a baseURL that has no path, the wasm still loads", func(t *testing.T) {
			for _, wasm := range []string{"", "/core"} {
				harness.Call[any](t, page, "host/writes.js", "withoutAPath", wasm)
				page.Reload(t)
			}
		})
		harness.RunSuite(t, page, "host/plain.js")
		harness.RunSuite(t, page, "host/redirects.js", serveThirdParty(t))
		harness.RunSuite(t, page, "host/loops.js")
		harness.RunSuite(t, page, "host/cron.js")
		harness.RunSuite(t, page, "host/writes.js")
		harness.RunSuite(t, page, "host/outbox.js")
		t.Run("what is sent in pagehide", func(t *testing.T) { sendInPagehide(t, page) })
	})
}

func sendInPagehide(t *testing.T, page harness.Page) {
	step := func(name string, args ...any) {
		page.Reload(t)
		harness.Call[any](t, page, "host/outbox.js", name, args...)
	}
	for _, store := range []string{"LocalStorageKV", "CapacitorKV"} {
		step("clearAndExpectNone", store)
		step("sendInPagehide", store, true)
		step("expectOnce", store)
		step("expectOnce", store)
		step("sendInPagehide", store, true)
		step("clearAndExpectNone", store)
	}
	step("sendInPagehide", "CapacitorKV", false)
	step("expectOnce", "CapacitorKV")
}

func TestWithThePlugin(t *testing.T) {
	dir, results := build(t, map[string]string{
		"network": ``,
		"mixed":   placed + `"execution": "local"`,
		"routes":  routes,
		"toml":    routes + `, "workerConfig": ` + asWindowsSavesIt(t, "wrangler.toml"),
		"solo":    `"environment": "solo", ` + solo,
	})
	for name, result := range results {
		require.Empty(t, result.Error, name)
	}
	t.Run("output", func(t *testing.T) { checkOutput(t, dir, results) })
	buildWithCommand(t, dir, "routes", "", routes)
	buildWithCommand(t, dir, "solo", "solo", solo)

	harness.OnEachEngine(t, func(t *testing.T, engine harness.Engine) { runBuilds(t, engine, dir) })
}

func runBuilds(t *testing.T, engine harness.Engine, dir string) {
	deployed := harness.StartNode(t, ".", "deployed.js")
	site := harness.ServePackage(t)
	site.Handle("/builds/", http.StripPrefix("/builds", http.FileServer(http.Dir(dir))))
	site.HandleFunc("/logo.svg", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "image/svg+xml")
		_, _ = io.WriteString(w, `<svg xmlns="http://www.w3.org/2000/svg" width="5" height="5"/>`)
	})
	site.Mount(t, "/real", deployed.URL)
	page := engine.Open(t, site.URL)
	thirdParty := serveThirdParty(t)
	withoutCORS := harness.Serve(t, http.NotFoundHandler()).URL
	setting := func(bundler string) map[string]string {
		return map[string]string{
			"bundler": bundler, "deployed": deployed.URL, "thirdParty": thirdParty, "withoutCORS": withoutCORS,
		}
	}

	for _, bundler := range bundlers {
		t.Run(bundler, func(t *testing.T) {
			for _, suite := range []string{"dispatch", "scope", "cookies"} {
				harness.RunSuite(t, page, "host/"+suite+".js", setting(bundler))
			}
		})
	}
	t.Run("command", func(t *testing.T) {
		harness.RunSuite(t, page, "host/scope.js", setting("command"))
		harness.RunSuite(t, page, "host/cookies.js", setting("command"))
	})
	for _, suite := range []string{"remote", "libraries", "startup", "clients", "xhr", "page", "media", "links", "reference/index"} {
		harness.RunSuite(t, page, "host/"+suite+".js", setting("vite"))
	}

	t.Run("a login survives a reload and ends at logout", func(t *testing.T) {
		for _, step := range []string{"logIn", "logOut", "stayLoggedOut", "leaveAToken", "findItBeforeTheStoreOpens"} {
			harness.Call[any](t, page, "host/cookies.js", step, setting("vite"))
			page.Reload(t)
		}
	})
	for _, platform := range []string{"android", "ios"} {
		t.Run(platform, func(t *testing.T) {
			site.Phone(t, platform, harness.PhoneOptions{HTTP: true})
			page.Reload(t)
			harness.RunSuite(t, page, "host/native.js", setting("vite"))
			for _, step := range []string{"logInAndLoseStorage", "stillLoggedIn"} {
				harness.Call[any](t, page, "host/native.js", step, setting("vite"))
				page.Reload(t)
			}
		})
	}
	site.Phone(t, "web", harness.PhoneOptions{})
	page.Reload(t)

	t.Run("local routes work while the deployed Worker is down", func(t *testing.T) {
		deployed.Stop()
		harness.Call[any](t, page, "host/dispatch.js", "whileDown", setting("vite"))
	})
}

func TestInNode(t *testing.T) {
	for _, environment := range []string{"node", "jsdom", "happy-dom"} {
		harness.Run(t, ".", harness.Path("node_modules", ".bin", "vitest"), "run", "--no-cache", "--environment", environment)
	}
}
