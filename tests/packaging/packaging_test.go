// Package packaging gets kvwasm as a user would, outside the checkout, and builds apps with it.
package packaging

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/tests/harness"
)

func TestPackage(t *testing.T) {
	for name, value := range map[string]string{
		"npm_config_prefer_offline": "true", "npm_config_audit": "false", "npm_config_update_notifier": "false",
		"CI": "true", // Capacitor then sends no telemetry.
	} {
		t.Setenv(name, value)
	}
	repository := commitWorkingTree(t)

	t.Run("git URL", func(t *testing.T) {
		t.Parallel()
		app := copyOf(t, "app")
		install(t, app, os.Getenv("PATH"), "--allow-git=root", "git+file://"+repository)
		useViteBuild(t, app)
	})

	t.Run("tarball", func(t *testing.T) {
		t.Parallel()
		tarball := packFreshClone(t, repository)
		app := copyOf(t, "app")
		install(t, app, pathWithoutGo(t), tarball)

		t.Run("publint and attw", func(t *testing.T) {
			harness.Run(t, app, tool("publint"), "--strict", tarball)
			harness.Run(t, app, tool("attw"), tarball, "--profile=esm-only", "--exclude-entrypoints", "kv.wasm")
		})
		t.Run("Vite build", func(t *testing.T) { useViteBuild(t, app) })
		t.Run("esbuild", func(t *testing.T) {
			harness.Run(t, app, "node", "esbuild.js")
			for _, format := range []string{"esm", "iife"} {
				writeReloadRead(t, serveFolder(t, app, format))
			}
		})
		t.Run("the command", func(t *testing.T) { useCommand(t, app) })
		t.Run("Vite dev", func(t *testing.T) { useViteDev(t, app) }) // It edits the app, so it comes after the builds.
		t.Run("native projects", func(t *testing.T) { addPlatforms(t, filepath.Join(app, "node_modules", "kvwasm")) })
	})
}

// commitWorkingTree makes a repository of the checkout as it is now, committed or not.
func commitWorkingTree(t *testing.T) string {
	repository := t.TempDir()
	harness.Run(t, repository, "git", "init", "--bare")
	git := []string{"--git-dir", repository, "--work-tree", harness.Path(), "-c", "user.name=test", "-c", "user.email=test@localhost"}
	harness.Run(t, harness.Path(), "git", append(git, "add", "--all")...)
	harness.Run(t, harness.Path(), "git", append(git, "commit", "--no-gpg-sign", "--message=test")...)
	return repository
}

func packFreshClone(t *testing.T, repository string) string {
	clone := t.TempDir()
	harness.Run(t, clone, "git", "clone", repository, ".")
	harness.Run(t, clone, "npm", "ci")
	harness.Run(t, clone, "npm", "pack")
	tarballs, err := filepath.Glob(filepath.Join(clone, "kvwasm-*.tgz"))
	require.NoError(t, err)
	require.Len(t, tarballs, 1)
	return tarballs[0]
}

func pathWithoutGo(t *testing.T) string {
	dir := t.TempDir()
	for _, name := range []string{"node", "npm", "sh"} {
		path, err := exec.LookPath(name)
		require.NoError(t, err)
		require.NoError(t, os.Symlink(path, filepath.Join(dir, name)))
	}
	return dir
}

// install installs kvwasm, sees that nothing came with it, and lends the app its optional peers.
func install(t *testing.T, app, path string, args ...string) {
	require.NoError(t, os.WriteFile(filepath.Join(app, "package.json"), []byte(`{"type": "module"}`), 0o644))
	harness.Run(t, app, "env", append([]string{"PATH=" + path, "npm", "install"}, args...)...)
	installed, err := filepath.Glob(filepath.Join(app, "node_modules", "[^.]*"))
	require.NoError(t, err)
	assert.Equal(t, []string{filepath.Join(app, "node_modules", "kvwasm")}, installed)
	lend(t, app, "vite", "esbuild", "wrangler", "@capacitor")
}

// lend links packages from the checkout into an app, which is much quicker than installing them again.
func lend(t *testing.T, app string, packages ...string) {
	for _, name := range packages {
		require.NoError(t, os.Symlink(harness.Path("node_modules", name), filepath.Join(app, "node_modules", name)))
	}
}

func copyOf(t *testing.T, dir string) string {
	scratch := t.TempDir()
	require.NoError(t, os.CopyFS(scratch, os.DirFS(dir)))
	return scratch
}

func tool(name string) string { return harness.Path("node_modules", ".bin", name) }

func serveFolder(t *testing.T, path ...string) string {
	return harness.Serve(t, http.FileServer(http.Dir(filepath.Join(path...)))).URL
}

func useViteBuild(t *testing.T, app string) {
	harness.Run(t, app, tool("vite"), "build")
	writeReloadRead(t, serveFolder(t, app, "dist"))
}

// useCommand bundles the app with no plugin, as Angular or webpack would.
func useCommand(t *testing.T, app string) {
	harness.Run(t, app, "npx", "--no", "kvwasm", "build", "--out", "command/host.js", "--assets", "command/public")
	harness.Run(t, app, tool("tsc"), "--noEmit", "--strict", "--module", "nodenext", "command/main.ts")
	harness.Run(t, app, tool("esbuild"), "command/main.ts", "--bundle", "--format=esm", "--outdir=command/public")
	harness.Run(t, app, "cp", "index.html", "command/public")
	assert.FileExists(t, filepath.Join(app, "command", "public", "kvwasm-NOTICES.txt"))
	writeReloadRead(t, serveFolder(t, app, "command", "public"))
}

func useViteDev(t *testing.T, app string) {
	tab := writeReloadRead(t, harness.StartNode(t, app, tool("vite"), "--host=127.0.0.1").URL)

	worker := filepath.Join(app, "worker.js")
	source, err := os.ReadFile(worker)
	require.NoError(t, err)
	edit := chromedp.Func(func(context.Context, *chromedp.Target) error {
		return os.WriteFile(worker, []byte(strings.Replace(string(source), "Stored", "Edited", 1)), 0o644)
	})
	tab.Do(t, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.RunResponse(ctx, edit) // It waits for the reload that the edit causes.
		return err
	}))
	assert.Equal(t, "Edited: héllo", note(t, tab, "{}"))
}

func writeReloadRead(t *testing.T, url string) *harness.Tab {
	page := harness.Chromium(t, url)
	assert.Equal(t, "Stored: null", note(t, page, "{}"))
	note(t, page, `{ method: "PUT", body: "héllo" }`)
	page.Reload(t)
	assert.Equal(t, "Stored: héllo", note(t, page, "{}"))
	return page
}

func note(t *testing.T, page harness.Page, init string) string {
	return harness.Eval[string](t, page, `(await fetch("/api/note", `+init+`)).text()`)
}

// addPlatforms makes both native projects of the example, with the package that is installed at kvwasm.
func addPlatforms(t *testing.T, kvwasm string) {
	example := t.TempDir()
	for _, name := range []string{"src", "public", "worker", ".env", "index.html", "package.json", "capacitor.config.json", "vite.config.ts", "wrangler.jsonc", "tsconfig.json"} {
		harness.Run(t, harness.Path("capacitor-plugin", "example"), "cp", "-R", name, example)
	}
	require.NoError(t, os.CopyFS(filepath.Join(example, "node_modules", "kvwasm"), os.DirFS(kvwasm)))
	lend(t, example, "vite", "esbuild", "wrangler", "hono", "@capacitor")

	// In a home with an Android SDK, Capacitor would start Gradle.
	capacitor := func(args ...string) {
		harness.Run(t, example, "env", append([]string{"HOME=" + t.TempDir(), tool("cap")}, args...)...)
	}
	// The platforms are added to a blank page, so that it is `cap sync` which brings the wasm.
	harness.Run(t, example, "sh", "-c", "mkdir dist && touch dist/index.html")
	capacitor("add", "android")
	capacitor("add", "ios")
	harness.Run(t, example, tool("vite"), "build")
	capacitor("sync")

	for _, public := range []string{"android/app/src/main/assets/public", "ios/App/App/public"} {
		shipped, err := filepath.Glob(filepath.Join(example, public, "assets", "*.wasm"))
		require.NoError(t, err)
		require.Len(t, shipped, 1, public)
		assert.FileExists(t, filepath.Join(example, public, "cannot-start.html"), "the page that server.errorPath names")
		harness.Run(t, example, "cmp", shipped[0], filepath.Join(kvwasm, "dist", "kv.wasm"))
	}
}
