// Package tools tests what sits beside the binding: import, export, watch and the inspector.
package tools

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/tests/harness"
)

func TestSuites(t *testing.T) {
	harness.OnEachEngine(t, func(t *testing.T, engine harness.Engine) {
		page := engine.Open(t, harness.ServePackage(t).URL)
		harness.RunSuite(t, page, "tools/moving.js")
		harness.RunSuite(t, page, "tools/watching.js")
	})
}

func TestAWatcherHearsOtherTabs(t *testing.T) {
	url := harness.ServePackage(t).URL
	listener := harness.Chromium(t, url)
	harness.Call[any](t, listener, "tools/watching.js", "listen")
	harness.Call[any](t, listener.NewTab(t, url), "tools/watching.js", "change")
	harness.WaitFor(t, listener, `heard.includes("clear ")`)
	assert.Equal(t, []string{"put 鍵", "delete 鍵", "clear "}, harness.Eval[[]string](t, listener, "heard"))
}

// throughWrangler has the real Wrangler put a file into a new local namespace, and returns what that then holds.
func throughWrangler(t *testing.T, content string) string {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "pairs.json"), []byte(content), 0o644))
	output := harness.Run(t, dir, "env", "WRANGLER_SEND_METRICS=false", "WRANGLER_HIDE_BANNER=true", "CLOUDFLARE_CF_FETCH_ENABLED=false",
		harness.Path("node_modules", ".bin", "wrangler"), "kv", "bulk", "put", "pairs.json", "--local", "--namespace-id=KV", "--persist-to=state")
	require.Contains(t, output, "Success!")
	require.NotContains(t, output, "Unexpected")
	return harness.Run(t, ".", "node", "local.js", filepath.Join(dir, "state"))
}

func TestFilesMoveBetweenWranglerAndTheDevice(t *testing.T) {
	const file = `[
		{"key": "plain", "value": "replaced"},
		{"key": "plain", "value": "text", "base64": false},
		{"key": "鍵/%20", "value": "\ufeff値 🔑\r\n", "metadata": {"tags": ["é"]}},
		{"key": "empty", "value": "", "metadata": null},
		{"key": "expiring", "value": "{}", "expiration": 2100000000.9, "metadata": [0]},
		{"key": "padded", "value": "w6k/Pg==", "base64": true},
		{"key": "url-safe", "value": "w6k_\nPg", "base64": true}
	]`
	page := harness.Chromium(t, harness.ServePackage(t).URL)
	exported := harness.Call[string](t, page, "tools/moving.js", "roundTrip", file)
	assert.JSONEq(t, throughWrangler(t, file), exported, "the same file gives the same result")
	assert.JSONEq(t, exported, throughWrangler(t, exported), "Wrangler takes an export")

	// Wrangler's local mode garbles bytes that are not UTF-8, so of those only acceptance can be checked.
	binary := harness.Call[string](t, page, "tools/moving.js", "roundTrip", `[{"key": "bytes", "value": "/wA=", "base64": true}]`)
	require.Contains(t, binary, `"base64":true`)
	assert.Contains(t, throughWrangler(t, binary), `"bytes"`)
}
