package runtime

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/tests/harness"
)

// serveAppFiles serves the Workers' assets as a dev server or Capacitor would, with the app's page for what is not a file.
func serveAppFiles(t *testing.T, site *harness.Site) {
	public := harness.Path("tests", "runtime", "workers", "bindings", "public")
	page, err := os.ReadFile(filepath.Join(public, "index.html"))
	require.NoError(t, err)
	serve := func(w http.ResponseWriter, r *http.Request) {
		name := r.URL.Path
		content, err := os.ReadFile(filepath.Join(public, name))
		if err != nil {
			name, content = "index.html", page
		}
		http.ServeContent(w, r, name, time.Time{}, strings.NewReader(string(content)))
	}
	for _, path := range []string{"/index.html", "/files/"} {
		site.HandleFunc(path, serve)
	}
	site.Handle("/nitro.txt", http.FileServer(http.Dir(harness.Path("tests", "runtime", "workers", "nitro", "public"))))
	site.HandleFunc("/_capacitor_file_/", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "a file of the phone's")
	})
}

// serveDailyRecipe serves the guide's code for running cron.
func serveDailyRecipe(t *testing.T, site *harness.Site) {
	guide, err := os.ReadFile(harness.Path("docs", "capacitor.md"))
	require.NoError(t, err)
	recipe := regexp.MustCompile("(?s)// src/daily.ts\nimport { runtime } from \"./start\";(.*?)```").FindSubmatch(guide)
	require.NotNil(t, recipe)
	site.HandleFunc("/daily.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = w.Write(recipe[1])
	})
}

// A fakeSentry has the errors that it has been sent.
type fakeSentry chan string

func serveSentry(t *testing.T, site *harness.Site) fakeSentry {
	t.Setenv("SENTRY_DSN", strings.Replace(site.URL, "//", "//key@", 1)+"/sentry/1")
	errors := make(fakeSentry, 100)
	site.HandleFunc("/sentry/api/1/envelope/", func(_ http.ResponseWriter, r *http.Request) {
		if envelope, _ := io.ReadAll(r.Body); strings.Contains(string(envelope), `"exception"`) {
			errors <- string(envelope)
		}
	})
	return errors
}

// One comes from workerd, and one from the device.
func (s fakeSentry) expectTwoErrors(t *testing.T) {
	for range 2 {
		select {
		case envelope := <-s:
			assert.Contains(t, envelope, `"type":"RangeError","value":"for Sentry `)
			assert.Contains(t, envelope, `"user":"zoë"`)
			assert.Regexp(t, `"release":"[\da-f-]{36}"`, envelope)
		case <-time.After(30 * time.Second):
			require.Fail(t, "Sentry was sent fewer than two errors")
		}
	}
}
