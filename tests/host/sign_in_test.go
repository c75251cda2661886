package host

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/tests/harness"
)

// A block of code whose first line names its file.
var namedBlock = regexp.MustCompile("(?s)```\\w+\n// ([\\w./-]+)\n(.*?)```")

// guideProject writes out the files of the guide's section on signing in, and what it leaves to the reader.
func guideProject(t *testing.T) string {
	_, guide, _ := strings.Cut(read(t, harness.Path("docs", "capacitor.md")), "\n## Signing in\n")
	guide, _, _ = strings.Cut(guide, "\n## ")
	files := map[string]string{
		"worker/accounts.ts": `export const checkPassword = (env, email, password) => (password === "right" ? email : null);`,
		"index.html":         `<!doctype html><link rel="icon" href="data:,"><script type="module" src="./src/main.ts"></script>`,
		"src/main.ts":        `import "./start"; import * as session from "./session"; Object.assign(globalThis, session);`,
		"package.json":       `{"type": "module"}`,
	}
	for _, block := range namedBlock.FindAllStringSubmatch(guide, -1) {
		files[block[1]] = block[2]
	}
	app := harness.Project(t, files)
	modules := filepath.Join(app, "node_modules")
	require.NoError(t, os.Mkdir(modules, 0o755))
	require.NoError(t, os.Symlink(harness.Path(), filepath.Join(modules, "kvwasm")))
	for _, name := range []string{"hono", "vite"} {
		require.NoError(t, os.Symlink(harness.Path("node_modules", name), filepath.Join(modules, name)))
	}
	return app
}

func TestTheGuideSignsInOnce(t *testing.T) {
	app := guideProject(t)
	privateKey := strings.TrimSpace(harness.Run(t, app, "node", "make-keys.mjs"))
	save(t, app, ".dev.vars", "PRIVATE_KEY='"+privateKey+"'")
	deployed := harness.StartNode(t, ".", "deployed.js", filepath.Join(app, "wrangler.jsonc"))
	save(t, app, "src/start.ts", strings.ReplaceAll(read(t, app, "src", "start.ts"), "https://example.com", deployed.URL))
	harness.Run(t, app, harness.Path("node_modules", ".bin", "vite"), "build", "--sourcemap")

	secret := regexp.MustCompile(`"d":"([^"]+)"`).FindStringSubmatch(privateKey)[1]
	assets, err := filepath.Glob(filepath.Join(app, "dist", "assets", "*"))
	require.NoError(t, err)
	require.NotEmpty(t, assets)
	for _, file := range assets {
		assert.NotContains(t, read(t, file), secret, file)
	}

	// The steps that need the cloud come first on each engine, as it is then stopped.
	var pages []harness.Page
	for _, engine := range harness.Engines(t) {
		site := harness.Serve(t, http.FileServer(http.Dir(filepath.Join(app, "dist"))))
		site.Phone(t, "android", harness.PhoneOptions{})
		page := engine.Open(t, site.URL)
		signInAndOut(t, page)
		pages = append(pages, page)
	}
	deployed.Stop()
	for _, page := range pages {
		page.Reload(t)
		assert.Equal(t, "a note", harness.Eval[string](t, page, `(await fetch("/api/notes/a")).text()`))
		harness.Eval[any](t, page, `await signOut()`)
		page.Reload(t)
		assert.Equal(t, 401, harness.Eval[int](t, page, `(await fetch("/api/notes/a")).status`))
	}
}

// signInAndOut ends signed in, with a note on the device.
func signInAndOut(t *testing.T, page harness.Page) {
	signIn := func(password string) bool {
		return harness.Eval[bool](t, page, `await signIn("zoe@example.com", "`+password+`")`)
	}
	statuses := func() []int {
		return harness.Eval[[]int](t, page,
			`Promise.all(["/api/notes/a", "/api/account"].map(async (path) => (await fetch(path)).status))`)
	}
	assert.False(t, signIn("wrong"))
	assert.Equal(t, []int{401, 401}, statuses())

	require.True(t, signIn("right"))
	harness.Eval[any](t, page, `void await fetch("/api/notes/a", { method: "PUT", body: "a note" })`)
	assert.Equal(t, []int{200, 200}, statuses())
	assert.Contains(t, harness.Eval[string](t, page, `(await fetch("/api/account")).text()`), "zoe@example.com")

	harness.Eval[any](t, page, `await signOut()`)
	assert.Equal(t, []int{401, 401}, statuses())
	require.True(t, signIn("right"))
}
