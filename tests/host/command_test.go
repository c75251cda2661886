package host

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/tests/harness"
)

func command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("node", append([]string{harness.Path("dist", "command.js")}, args...)...)
	cmd.Dir = dir
	return cmd
}

// buildWithCommand adds to dir a build of project/ named "command/name", beside those of the plugin.
func buildWithCommand(t *testing.T, dir, name, environment, options string) {
	project := harness.Path("tests", "host", "project")
	config := fmt.Sprintf(`{"worker": %q, "workerConfig": %q, %s}`, project+"/worker.js", project+"/wrangler.jsonc", options)
	out := filepath.Join(dir, "command", name)
	cmd := command(newApp(t, config), "build", "--out", filepath.Join(out, "app.js"))
	cmd.Env = append(os.Environ(), "CLOUDFLARE_ENV="+environment)
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, string(output))
	assert.Contains(t, string(output), "where each route runs")
	assert.Empty(t, private.FindAllString(read(t, out, "app.js")+read(t, out, "app.js.map"), -1))
}

func newApp(t *testing.T, config string) string {
	app := t.TempDir()
	save(t, app, "kvwasm.config.json", config)
	save(t, app, "worker.js", `import answer from "./answer.js"; export default { fetch: () => new Response(answer) };`)
	save(t, app, "answer.js", `export default "the first answer";`)
	return app
}

func save(t *testing.T, dir, name, content string) {
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
}

const allLocal = `{"worker": "worker.js", "execution": "local"}`

func TestCommandNamesWhatIsWrong(t *testing.T) {
	for message, c := range map[string]struct{ config, args string }{
		"Name a command":          {allLocal, ""},
		`no command "biuld"`:      {allLocal, "biuld"},
		"Unknown option '--wach'": {allLocal, "build --wach"},
		"must end in .js":         {allLocal, "build --out host.ts"},
		"did not write it":        {allLocal, "build --out worker.js"},
		"absent.json":             {allLocal, "build --config absent.json"},
		"options as JSON":         {`export default {}`, "build"},
		"not 'executon'":          {`{"worker": "worker.js", "executon": "local"}`, "build"},
		"absent.js":               {`{"worker": "absent.js", "execution": "local"}`, "build"},
	} {
		app := newApp(t, c.config)
		output, err := command(app, strings.Fields(c.args)...).CombinedOutput()
		require.Error(t, err, message)
		assert.Contains(t, string(output), message)
		assert.NoDirExists(t, filepath.Join(app, "src"), message)
	}
}

func TestCommandWatches(t *testing.T) {
	app := newApp(t, "\uFEFF"+allLocal)
	log, err := os.Create(filepath.Join(app, "log"))
	require.NoError(t, err)
	defer log.Close()
	cmd := command(app, "build", "--watch")
	cmd.Stdout, cmd.Stderr = log, log
	harness.Start(t, cmd)
	await := func(file, text string) {
		t.Helper()
		require.Eventually(t, func() bool {
			content, _ := os.ReadFile(filepath.Join(app, file))
			return strings.Contains(string(content), text)
		}, time.Minute, 20*time.Millisecond, "%s never held %q", file, text)
	}

	await("src/kvwasm-host.js", "the first answer")
	save(t, app, "answer.js", `export default "unfinished`)
	await("log", "Unterminated string")
	assert.Contains(t, read(t, app, "src", "kvwasm-host.js"), "the first answer")
	save(t, app, "answer.js", `export default "the second answer";`)
	await("src/kvwasm-host.js", "the second answer")
	save(t, app, "answer.js", `export { default } from "./late";`)
	await("log", `Could not resolve "./late"`)
	save(t, app, "late.ts", `export default "the third answer";`)
	await("src/kvwasm-host.js", "the third answer")
	save(t, app, "kvwasm.config.json", `{"worker": "worker.js", "execution": [{"path": "/api/only"}]}`)
	await("src/kvwasm-host.js", "/api/only")
}
