package host

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/tests/harness"
)

var bundlers = []string{"esbuild", "vite"}

type result struct{ Log, Error string }

// build builds project/ with both bundlers, once for each set of plugin options
// (the fields of a JSON object). Folders and results are named "bundler/name".
func build(t *testing.T, options map[string]string) (dir string, results map[string]result) {
	t.Helper()
	builds := map[string]json.RawMessage{}
	for name, fields := range options {
		builds[name] = json.RawMessage("{" + fields + "}")
	}
	arg, err := json.Marshal(builds)
	require.NoError(t, err)
	dir = t.TempDir()
	harness.Run(t, ".", "node", "build.js", dir, string(arg))
	require.NoError(t, json.Unmarshal([]byte(read(t, dir, "results.json")), &results))
	require.Len(t, results, len(options)*len(bundlers))
	return dir, results
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(content)
}

// write makes a scratch file, and returns its path as JSON.
func write(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	return fmt.Sprintf("%q", path)
}

func TestBadOptionsFailTheBuild(t *testing.T) {
	const local = `"execution": "local", `
	route := func(fields string) string { return placed + `"execution": [{` + fields + `}]` }
	cases := map[string]struct{ options, message string }{
		"no kvExecution":       {`"execution": "local"`, "the KV namespace KV is"},
		"a KV left out":        {local + `"kvExecution": {"KV": "local"}`, "the KV namespace TEAM is"},
		"an unknown KV":        {local + `"kvExecution": {"KV": "local", "TEAM": "local", "TYPO": "local"}`, "names TYPO"},
		"R2 as a KV":           {local + `"kvExecution": {"KV": "local", "TEAM": "local", "FILES": "local"}`, "names FILES"},
		"another place":        {local + `"kvExecution": {"KV": "local", "TEAM": "cloud"}`, "kvExecution.TEAM must be"},
		"another env's KV":     {local + placed + `"environment": "solo"`, "names TEAM"},
		"an unknown env":       {local + placed + `"environment": "staging"`, `"staging"`},
		"an unknown binding":   {route(`"path": "/api", "bindings": ["KV", "TYPO"]`), "lists TYPO"},
		"a route listed twice": {route(`"path": "/api/:a", "bindings": ["KV"]}, {"path": "/api/:b", "bindings": ["DB"]`), "once it uses DB"},
		"an unknown local one": {routes + `, "localBindings": ["LIMITTER"]`, "localBindings names LIMITTER"},
		"a KV as a local one":  {routes + `, "localBindings": ["TEAM"]`, "use kvExecution"},
		"one name for a list":  {routes + `, "localBindings": "DB"`, "localBindings must be a list"},
		"a misspelt field":     {route(`"path": "/api", "binding": ["KV"]`), "not 'binding'"},
		"a relative path":      {route(`"path": "api/notes"`), "not 'api/notes'"},
		"an inner wildcard":    {route(`"path": "/api/*/notes"`), "not '/api/*/notes'"},
		"a router's pattern":   {route(`"path": "/api/:id{[0-9]+}"`), "execution[0].path"},
		"an unknown method":    {route(`"path": "/api", "method": "ALL"`), "not 'ALL'"},
		"another execution":    {`"execution": "device"`, "not 'device'"},
		"a misspelt option":    {`"executon": "local"`, "not 'executon'"},
		"no Wrangler file":     {local + `"workerConfig": "absent.toml"`, "absent.toml"},
		"another kind of file": {local + `"workerConfig": "worker.js"`, "must end in .json, .jsonc or .toml"},
		"a bad new kind":       {local + `"workerConfig": ` + write(t, "cloudflare.config.ts", "export default { worker: { name: 1 } }"), "worker.name"},
		"a broken file":        {local + `"workerConfig": ` + write(t, "wrangler.toml", "name = \"a\"\nmain = \n"), "wrangler.toml, line 2"},
		"no Worker file":       {routes + `, "worker": "absent.js"`, "absent.js"},
		"no default export":    {routes + `, "worker": ` + write(t, "worker.js", "export const a = 1"), `"default"`},
	}
	options := map[string]string{}
	for name, c := range cases {
		options[name] = c.options
	}
	_, results := build(t, options)
	for name, c := range cases {
		for _, bundler := range bundlers {
			assert.Contains(t, results[bundler+"/"+name].Error, c.message, "%s with %s", name, bundler)
		}
	}
}

func TestTheReportOnATemplate(t *testing.T) {
	const template = `"worker": "../../runtime/workers/bindings/worker.js", "kvExecution": {"KV": "local"},
		"workerConfig": "../../runtime/workers/bindings/wrangler.jsonc",
		"execution": [{"path": "/notes", "bindings": ["KV"]}, {"path": "/login", "bindings": ["KV", "LIMITER", "VERSION"]}]`
	_, results := build(t, map[string]string{"without": template, "with": template + `, "localBindings": ["LIMITER", "VERSION"]`})
	for _, bundler := range bundlers {
		without, with := results[bundler+"/without"].Log, results[bundler+"/with"].Log
		assert.Regexp(t, `/login +remote +uses LIMITER .*add localBindings: \["LIMITER", "VERSION"\]`, without)
		assert.Regexp(t, `/login +local +uses only local bindings: KV, LIMITER, VERSION\n`, with)
		assert.Contains(t, with, `triggers.crons (0 3 * * *) run only in the cloud`)
	}
}

func TestCloudflareConfig(t *testing.T) {
	config := write(t, "cloudflare.config.ts", `export default ({ mode }: { mode?: string }) => ({ worker: {
		name: "notes", compatibilityDate: "2026-12-17",
		triggers: [{ type: "scheduled", schedule: "0 3 * * *" }],
		env: {
			KV: { type: "kv", id: "private-kv" },
			PLACE: { type: "text", value: "private-var" },
			TOKEN: { type: "secret" },
			LIMITER: { type: "rate-limit", namespace: "1", simple: { limit: 90417, period: 60 } },
			ASSETS: { type: "assets" },
			...(mode === "production" && { DB: { type: "d1", id: "private-d1" } }),
		},
	} });`)
	dir, results := build(t, map[string]string{"code": `"environment": "production", "workerConfig": ` + config + `,
		"kvExecution": {"KV": "local"}, "localBindings": ["LIMITER", "ASSETS"],
		"execution": [{"path": "/all"}, {"path": "/in", "bindings": ["TOKEN"]}, {"path": "/notes", "bindings": ["KV", "PLACE", "LIMITER"]}]`})
	for name, result := range results {
		require.Empty(t, result.Error)
		for _, line := range []string{
			`/all +remote .* may use DB \(d1\)\n`, `/in +remote +uses TOKEN`, `/notes +local `, `crons \(0 3 \* \* \*\)`,
		} {
			assert.Regexp(t, line, result.Log)
		}
		app := read(t, dir, name, "app.js")
		assert.Contains(t, app, "90417", "the rate limiter's limit")
		assert.Empty(t, private.FindAllString(app, -1))
	}
}

// asWindowsSavesIt gives a file of project/ a byte order mark and CRLF.
func asWindowsSavesIt(t *testing.T, name string) string {
	return write(t, name, "\uFEFF"+strings.ReplaceAll(read(t, "project", name), "\n", "\r\n"))
}

const routesReport = `kvwasm: where each route runs
  /api/local/secret     remote  uses TEAM (remote KV)
  /api/local/*          local   uses only local KV: KV
  GET /api/read         local   uses only local KV: KV
  PUT /api/item/:id     local   uses only local KV: KV
  /api/café             local   uses only local KV: KV
  POST /api/café/       remote  uses TEAM (remote KV)
  /api/nothing          local   uses no bindings
  /api/team/:id/mine/*  local   uses only local KV: KV
  /api/team/*           remote  uses TEAM (remote KV)
  /api/files            remote  uses FILES (r2_bucket)
  /api/sql              remote  uses DB (d1)
  /api/all              remote  lists no bindings, so it may use TEAM (remote KV), FILES (r2_bucket), DB (d1)
  anything else         remote  is not listed
`

const cure = `No route can run on the device, so every request goes to the deployed Worker. List the routes`

// checkOutput looks at what the builds of TestWithThePlugin printed and wrote.
func checkOutput(t *testing.T, dir string, results map[string]result) {
	for _, bundler := range bundlers {
		for _, name := range []string{"routes", "toml"} {
			assert.Contains(t, results[bundler+"/"+name].Log, routesReport)
			assert.NotContains(t, results[bundler+"/"+name].Log, cure)
		}
		assert.Contains(t, results[bundler+"/mixed"].Log, cure)
		assert.Contains(t, results[bundler+"/network"].Log, "every request goes to the deployed Worker")
		assert.NotContains(t, results[bundler+"/network"].Log, cure)
	}
	for name := range results {
		files, err := filepath.Glob(filepath.Join(dir, name, "*"))
		require.NoError(t, err)
		var shipped strings.Builder
		for _, file := range files {
			shipped.WriteString(read(t, file))
		}
		holds := func(text string) bool { return strings.Contains(shipped.String(), text) }
		allRemote := strings.HasSuffix(name, "/network") || strings.HasSuffix(name, "/mixed")
		assert.True(t, holds("workersCapacitor"), "%s holds the host", name)
		assert.Equal(t, !allRemote, holds("only the Worker says this"), "whether %s holds the Worker", name)
		assert.Empty(t, private.FindAllString(shipped.String(), -1), "ids and vars in %s", name)
	}
}

// Every id and var of the Wrangler files looks like this.
var private = regexp.MustCompile(`private-(var|json|kv|team|preview|bucket|database|d1|solo)`)
