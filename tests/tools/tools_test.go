// Package tools tests what sits beside the binding: import, export, watch and the inspector.
package tools

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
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
		harness.RunSuite(t, page, "tools/large.js")
	})
}

func TestInspectorSplitsAnExportThatIsTooLarge(t *testing.T) {
	harness.Call[any](t, harness.Chromium(t, harness.ServePackage(t).URL), "tools/large.js", "exportInParts")
}

func TestAWatcherHearsOtherTabs(t *testing.T) {
	url := harness.ServePackage(t).URL
	listener := harness.Chromium(t, url)
	harness.Call[any](t, listener, "tools/watching.js", "listen")
	harness.Call[any](t, listener.NewTab(t, url), "tools/watching.js", "change")
	harness.WaitFor(t, listener, `heard.includes("clear ")`)
	assert.Equal(t, []string{"put 鍵", "delete 鍵", "clear "}, harness.Eval[[]string](t, listener, "heard"))
}

// wrangler runs a `kv` command of the real Wrangler, on a local namespace in dir.
func wrangler(t *testing.T, dir string, args ...string) string {
	command := []string{"WRANGLER_SEND_METRICS=false", "WRANGLER_HIDE_BANNER=true", "CLOUDFLARE_CF_FETCH_ENABLED=false",
		harness.Path("node_modules", ".bin", "wrangler"), "kv"}
	return harness.Run(t, dir, "env", slices.Concat(command, args, []string{"--local", "--namespace-id=KV", "--persist-to=state"})...)
}

// throughWrangler has Wrangler put a file into the namespace in dir, and returns what that then holds.
func throughWrangler(t *testing.T, dir, content string) string {
	require.NoError(t, os.WriteFile(filepath.Join(dir, "pairs.json"), []byte(content), 0o644))
	output := wrangler(t, dir, "bulk", "put", "pairs.json")
	require.Contains(t, output, "Success!")
	require.Equal(t, strings.Contains(content, `"name"`), strings.Contains(output, "Unexpected"), "it warns only of an extra field")
	return harness.Run(t, ".", "node", "local.js", filepath.Join(dir, "state"))
}

func TestFilesMoveBetweenWranglerAndTheDevice(t *testing.T) {
	const file = `[
		{"key": "plain", "value": "replaced"},
		{"key": "plain", "value": "text", "base64": false},
		{"key": "鍵/%20", "value": "\ufeff値 🔑\r\n", "metadata": {"tags": ["é"]}},
		{"name": "extra", "key": "extra", "value": "1"},
		{"key": "empty", "value": "", "metadata": null},
		{"key": "expiring", "value": "{}", "expiration": 2100000000.9, "metadata": [0]},
		{"key": "padded", "value": "w6k/Pg==", "base64": true},
		{"key": "url-safe", "value": "w6k_\nPg", "base64": true}
	]`
	page := harness.Chromium(t, harness.ServePackage(t).URL)
	exported := harness.Call[string](t, page, "tools/moving.js", "roundTrip", file)
	assert.JSONEq(t, throughWrangler(t, t.TempDir(), file), exported, "the same file gives the same result")
	assert.JSONEq(t, exported, throughWrangler(t, t.TempDir(), exported), "Wrangler takes an export")

	binary := harness.Call[string](t, page, "tools/moving.js", "roundTrip", `[{"key": "bytes", "value": "/wA=", "base64": true}]`)
	require.Contains(t, binary, `"base64":true`)
	dir := t.TempDir()
	assert.Contains(t, throughWrangler(t, dir, binary), `"bytes"`)
	assert.Equal(t, "\xff\x00", wrangler(t, dir, "key", "get", "bytes"))

	// What Wrangler prints is not what it takes, and the error says which it is.
	names := wrangler(t, dir, "key", "list")
	assert.Contains(t, harness.Call[string](t, page, "tools/moving.js", "refusal", names), "`wrangler kv key list`")
	require.NoError(t, os.WriteFile(filepath.Join(dir, "names.json"), []byte(names), 0o644))
	values := wrangler(t, dir, "bulk", "get", "names.json")
	assert.Contains(t, harness.Call[string](t, page, "tools/moving.js", "refusal", values), "`wrangler kv bulk get`")
}
