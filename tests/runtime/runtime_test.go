// Package runtime gives the same small Workers to real Wrangler and workerd, and to
// the build plugin and a browser, and compares their answers.
package runtime

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/tests/harness"
)

// compared names the folders of workers/ that run on both sides.
var compared = []string{"apis", "bindings", "bundling", "libraries", "nitro", "node", "sentry", "service-worker"}

func TestWorkers(t *testing.T) {
	builds := t.TempDir()
	t.Setenv("NITRO_OUTPUT", filepath.Join(t.TempDir(), "output"))
	harness.Run(t, ".", "node", "nitro.js")
	var warnings map[string]string
	output := harness.Run(t, ".", "node", "build.js", builds)
	require.NoError(t, json.Unmarshal([]byte(output), &warnings), output)
	t.Run("warnings", func(t *testing.T) { checkWarnings(t, warnings) })
	t.Run("files", func(t *testing.T) { checkFiles(t, builds) })

	site := harness.ServePackage(t)
	site.Handle("/builds/", http.StripPrefix("/builds", http.FileServer(http.Dir(builds))))
	site.Handle("/redirect", http.RedirectHandler("/", http.StatusFound))
	site.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = w.Write(body)
	})
	serveAppFiles(t, site)
	serveDailyRecipe(t, site)
	sentry := serveSentry(t, site)
	for _, worker := range append(compared, "insecure") {
		site.Mount(t, "/workerd/"+worker, harness.StartNode(t, ".", "deploy.js", t.TempDir(), worker).URL)
	}

	harness.OnEachEngine(t, func(t *testing.T, engine harness.Engine) {
		page := openAbroad(t, engine, site.URL)
		for _, worker := range compared {
			t.Run(worker, func(t *testing.T) { compare(t, page, worker, worker) })
		}
		t.Run("node by Vite", func(t *testing.T) { compare(t, page, "node-by-vite", "node") })
		t.Run("what the device lacks", func(t *testing.T) { checkLacking(t, page) })
		t.Run("signing up and in", func(t *testing.T) { signIn(t, page) })
		t.Run("Sentry hears from both sides", func(t *testing.T) { sentry.expectTwoErrors(t) })
		t.Run("Nitro serves the app's file", func(t *testing.T) {
			start(t, page, "nitro", "nitro")
			assert.Equal(t, "A file of the app\n", harness.Eval[string](t, page, `(await fetch("/nitro.txt")).text()`))
		})
		t.Run("the app replaces one of the device's bindings", func(t *testing.T) {
			page.Reload(t)
			successes := harness.Call[[]bool](t, page, "runtime/page.js", "withTheAppsLimiter")
			assert.Equal(t, []bool{false, true, false, true, false, false, false}, successes)
		})
		t.Run("the guide runs cron once a day", func(t *testing.T) {
			harness.Eval[any](t, page, "localStorage.clear()")
			start(t, page, "bindings", "bindings")
			assert.Equal(t, []string{"0 3 * * *", "0 3 * * *"}, harness.Call[[]string](t, page, "runtime/page.js", "daily"))
		})
		t.Run("on plain HTTP", func(t *testing.T) {
			harness.LeaveSecureContext(t, page)
			compare(t, page, "insecure", "insecure")
		})
	})
}

// openAbroad opens url on a device whose zone and language are not workerd's.
func openAbroad(t *testing.T, engine harness.Engine, url string) harness.Page {
	const zone = "America/Los_Angeles"
	if engine.Name == "WebKit" {
		// It takes the name of the C library's locale, which must exist. The contents do not matter.
		locales := t.TempDir()
		require.NoError(t, os.Symlink("/usr/lib/locale/C.utf8", filepath.Join(locales, "de_DE.utf8")))
		return harness.WebKit(t, harness.Profile(t), url, "TZ="+zone, "LOCPATH="+locales, "LC_ALL=de_DE.utf8")
	}
	t.Setenv("TZ", zone)
	tab := harness.Chromium(t, url)
	tab.Locale(t, "de_DE")
	return tab
}

// start runs a build until the end of the test, and returns the names of its Worker's rows.
func start(t *testing.T, page harness.Page, build, worker string) []string {
	page.Reload(t)
	rows := harness.Call[[]string](t, page, "runtime/page.js", "start", build, worker)
	t.Cleanup(func() { harness.Call[any](t, page, "runtime/page.js", "stop") })
	require.NotEmpty(t, rows)
	return rows
}

type answer struct {
	Status  int
	Headers []string
	Length  string
	Body    string
}

// WebKitGTK's network library garbles these rows' headers on the way to and from
// workerd, so both engines are held to the answer that Chromium, which runs first, got.
var outsideASCII = map[string]string{"the app's headers": "", "Japanese in a Location": ""}

func compare(t *testing.T, page harness.Page, build, worker string) {
	for _, row := range start(t, page, build, worker) {
		t.Run(row, func(t *testing.T) {
			got := harness.Call[struct{ Workerd, Device []answer }](t, page, "runtime/page.js", "answers", row)
			require.Equal(t, http.StatusOK, got.Workerd[0].Status, got.Workerd[0].Body)
			if _, known := outsideASCII[row]; known {
				outsideASCII[row] = cmp.Or(outsideASCII[row], got.Workerd[0].Body)
				got.Workerd[0].Body = outsideASCII[row]
			}
			if row == "the clock while code runs" {
				got.Workerd[0].Body = "[[0,0],true]" // As Cloudflare documents it. A local workerd's clock runs on.
			}
			if row == "AES" {
				assert.Contains(t, got.Device[0].Body, "AES-GCM needs a secure context")
				return
			}
			assert.Equal(t, got.Workerd, got.Device)
		})
	}
}

func checkLacking(t *testing.T, page harness.Page) {
	for _, row := range start(t, page, "lacking", "lacking") {
		message := harness.Call[string](t, page, "runtime/page.js", "failure", row)
		assert.Contains(t, message, row)
		assert.Regexp(t, "^Error: .*(Leave the route that uses it out of `execution`|to the `env` of workersCapacitor)", message)
	}
	// A comparison with a value that is missing cannot throw, so each is reported once.
	reported := harness.Call[[]string](t, page, "runtime/page.js", "reported")
	require.Len(t, reported, 3)
	assert.Contains(t, reported[0], "request.cf.country is not available")
	assert.Contains(t, reported[1], "env.UNPASSED, which the app did not pass")
}

func signIn(t *testing.T, page harness.Page) {
	start(t, page, "libraries", "libraries")
	for library, key := range map[string]string{"betterAuth": "active-sessions-", "openAuth": "zoe@example.com"} {
		t.Run(library, func(t *testing.T) {
			harness.Call[any](t, page, "runtime/sign-in.js", library)
			assert.Contains(t, strings.Join(harness.Call[[]string](t, page, "runtime/page.js", "storedKeys"), "\n"), key)
		})
	}
}

func checkWarnings(t *testing.T, warnings map[string]string) {
	for _, name := range []string{
		"cloudflare:sockets", "cloudflare:workers (withEnv)", "node:crypto (createCipheriv, createSign)",
		"node:fs", "node:net", "node:tls", "HTMLRewriter", "WebSocketPair",
	} {
		assert.Contains(t, warnings["lacking"], name)
	}
	for _, worker := range []string{"hono", "node", "service-worker"} {
		assert.Empty(t, warnings[worker], worker)
	}
}

func checkFiles(t *testing.T, builds string) {
	read := func(path ...string) string {
		content, err := os.ReadFile(filepath.Join(builds, filepath.Join(path...)))
		require.NoError(t, err)
		return string(content)
	}
	for build, hasPolyfills := range map[string]bool{"hono": false, "node": true, "node-by-vite": true} {
		wasm, err := filepath.Glob(filepath.Join(builds, build, "assets", "kv*.wasm"))
		require.NoError(t, err)
		assert.Len(t, wasm, 1, build)
		notices := read(build, "assets", "kvwasm-NOTICES.txt")
		assert.Contains(t, notices, "The Go Authors", build)
		for _, library := range []string{"@noble/hashes", "buffer", "readable-stream"} {
			assert.Equal(t, hasPolyfills, strings.Contains(notices, "\n"+library+"\n"), "%s in %s", library, build)
		}
	}
	for _, build := range []string{"lacking", "node", "node-by-vite", "service-worker"} {
		assert.NotRegexp(t, "private-(id|var|greeting)", read(build, "app.js"), build)
	}
	assert.NotRegexp(t, "9041[78]", read("bindings", "app.js"), "a rate limiter's namespace id")
	assert.NotContains(t, read("bundling", "app.js"), harness.Path("tests"), "a path on this machine")
	assert.Contains(t, read("lacking", "app.js"), `{path:"/secret",place:"remote"}`, "a route that lists a secret")
}

func TestAPlainWorkerPaysLittle(t *testing.T) {
	const budget = 14_324
	size, err := strconv.Atoi(strings.TrimSpace(harness.Run(t, ".", "node", "size.js")))
	require.NoError(t, err)
	t.Logf("a plain Hono Worker and the runtime take %d bytes gzipped", size)
	assert.LessOrEqual(t, size, budget)
}
