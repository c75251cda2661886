package harness

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/tests/harness/device"
)

// A Site is an origin of its own, and so has a localStorage of its own.
// Tests may add handlers to it.
type Site struct {
	*http.ServeMux
	URL    string
	device atomic.Pointer[device.Device]
}

// Serve starts a site that answers everything with handler.
func Serve(t testing.TB, handler http.Handler) *Site {
	site := &Site{ServeMux: http.NewServeMux()}
	site.Handle("/", handler)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if phone := site.device.Load(); phone != nil {
			phone.ServeHTTP(w, r)
		} else {
			site.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	site.URL = server.URL
	letPhonesReach(t, site.URL)
	return site
}

// ServePackage starts a site whose one page can import the built package by
// its public names, exactly as it ships, and any module below /tests/.
func ServePackage(t testing.TB) *Site {
	t.Helper()
	require.FileExists(t, Path("dist", "kv.wasm"), "run `make build` first")
	page := `<!doctype html><meta charset="utf-8"><title>kvwasm</title>` +
		`<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">` +
		`<script type="importmap">` + importMap(t) + `</script><body>`

	site := Serve(t, http.NotFoundHandler())
	site.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		// Isolation gives the page fine-grained timers and SharedArrayBuffer.
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
		fmt.Fprint(w, page)
	})
	site.Handle("/dist/", http.FileServer(http.Dir(Path())))
	site.Handle("/tests/testdata/", http.FileServer(http.Dir(Path())))
	site.HandleFunc("/tests/", serveModule)
	return site
}

// importMap follows package.json's exports, so a wrong entry fails the tests.
func importMap(t testing.TB) string {
	manifest, err := os.ReadFile(Path("package.json"))
	require.NoError(t, err)
	var pkg struct{ Exports map[string]any }
	require.NoError(t, json.Unmarshal(manifest, &pkg))

	imports := map[string]string{"@capacitor/filesystem": "/tests/support/filesystem.js"}
	for subpath, target := range pkg.Exports {
		if conditions, ok := target.(map[string]any); ok {
			target = conditions["default"]
		}
		imports["kvwasm"+subpath[1:]] = target.(string)[1:]
	}
	return toJSON(t, map[string]any{"imports": imports})
}

var bundles sync.Map

// serveModule bundles a test module with its npm dependencies, all but those in the import map.
func serveModule(w http.ResponseWriter, r *http.Request) {
	bundle, _ := bundles.LoadOrStore(r.URL.Path, sync.OnceValues(func() ([]byte, error) {
		cmd := exec.Command(Path("node_modules", ".bin", "esbuild"), strings.TrimPrefix(r.URL.Path, "/"),
			"--bundle", "--format=esm", "--log-level=error",
			"--external:kvwasm", "--external:kvwasm/*", "--external:@capacitor/filesystem")
		cmd.Dir = Path()
		cmd.Stderr = os.Stderr
		return cmd.Output()
	}))
	code, err := bundle.(func() ([]byte, error))()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/javascript")
	_, _ = w.Write(code)
}
