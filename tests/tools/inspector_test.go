package tools

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/tests/harness"
)

const (
	markupKey   = `<img src=x onerror="pwned=1">`
	markupValue = `</pre><script>pwned=1</script>`
)

// inspector drives <kv-inspector> with real clicks and keys.
type inspector struct {
	*testing.T
	tab *harness.Tab
}

func openInspector(t *testing.T) inspector {
	site := harness.ServePackage(t)
	site.HandleFunc("/inspector", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy",
			"default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; require-trusted-types-for 'script'")
		fmt.Fprint(w, `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">`+
			`<meta name="color-scheme" content="light dark"><kv-inspector></kv-inspector>`+
			`<script type="module" src="/tests/tools/inspected.js"></script>`)
	})
	in := inspector{t, harness.Chromium(t, site.URL+"/inspector")}
	in.tab.Do(t, chromedp.EmulateViewport(360, 640, chromedp.EmulateScale(2)))
	in.waitFor(`globalThis.texts?.("#keys bdi").length === 50`)
	t.Cleanup(func() {
		assert.Equal(t, []any{[]any{}, nil}, harness.Eval[[]any](t, in.tab, `[violations, globalThis.pwned]`))
	})
	return in
}

func node(selector string) chromedp.JSPath { return chromedp.JSPath(fmt.Sprintf("$(%q)", selector)) }

func (in inspector) waitFor(expression string) { in.Helper(); harness.WaitFor(in, in.tab, expression) }

func (in inspector) sees(selector, text string) {
	in.Helper()
	in.waitFor(fmt.Sprintf(`$(%q)?.textContent.includes(%q)`, selector, text))
}

func (in inspector) click(selector string) {
	in.Helper()
	in.tab.Do(in, chromedp.Click(node(selector)))
}

func (in inspector) press(keys string) { in.Helper(); in.tab.Do(in, chromedp.KeyEvent(keys)) }

// fill replaces what a field holds.
func (in inspector) fill(selector, text string) {
	in.Helper()
	in.click(selector)
	harness.Eval[any](in, in.tab, fmt.Sprintf("$(%q).select()", selector))
	in.press(kb.Backspace + text)
}

func (in inspector) open(key string) {
	in.Helper()
	in.fill("#prefix", key)
	in.sees("#keys bdi", key)
	in.click("#keys button")
	in.sees("#facts", "·")
}

func (in inspector) stored(key string) string {
	return harness.Eval[string](in, in.tab, fmt.Sprintf(`JSON.stringify((await kv.export({ prefix: %q }))[0] ?? null)`, key))
}

func (in inspector) screenshot(name string) {
	var grounds []string
	for _, scheme := range []string{"dark", "light"} {
		in.tab.ColourScheme(in, scheme)
		assert.True(in, harness.Eval[bool](in, in.tab, `document.documentElement.scrollWidth <= innerWidth`), "it fits a phone")
		grounds = append(grounds, harness.Eval[string](in, in.tab, `getComputedStyle($("div").getRootNode().host).backgroundColor`))
		in.tab.Screenshot(in, "inspector-"+name+"-"+scheme)
	}
	assert.NotEqual(in, grounds[0], grounds[1])
}

func TestInspectorBrowses(t *testing.T) {
	in := openInspector(t)
	in.sees("#usage", "63 keys")
	in.sees("#keys", "min left")
	in.screenshot("keys")
	in.click("#next")
	in.waitFor(`texts("#keys bdi").length === 13 && $("#next").disabled`)
	in.click("#previous")
	in.sees("#page", "Page 1")

	in.open("app:settings")
	in.sees("#value", `"theme": "dark"`)
	in.sees("#metadata", `"version": 3`)
	in.screenshot("value")
	in.click("#as-text")
	in.sees("#value", `{"theme":"dark"`)
	in.click("#as-bytes")
	in.sees("#value", "0000  7b 22 74 68")

	// It follows changes that are made elsewhere.
	harness.Eval[any](t, in.tab, `kv.api.delete("app:settings")`)
	in.sees("#facts", "gone")
	in.click("#back")
	in.sees("#page", "No keys")
	harness.Eval[any](t, in.tab, `kv.api.put("app:settings2", "")`)
	in.sees("#keys", "app:settings2")

	in.open("avatar")
	in.waitFor(`$("#as-text").disabled && $("#value").textContent.includes("89 50 4e 47 ff")`)
}

func TestInspectorEdits(t *testing.T) {
	in := openInspector(t)
	in.click("#add")
	in.fill("#key", "draft")
	in.click("#save")
	in.sees("#message", "That key exists")
	in.fill("#key", markupKey)
	in.fill("#value", markupValue)
	in.fill("#metadata", "{")
	in.click("#save")
	in.sees("#message", "The metadata is not JSON")
	in.screenshot("editor")
	in.fill("#metadata", `"<b>"`)
	in.fill("#ttl", "3600")
	in.click("#save")
	in.sees("h2", markupKey)
	in.sees("#value", markupValue)
	in.sees("#facts", "min left")

	in.click("#edit")
	in.fill("#value", "edited")
	in.fill("#ttl", "0")
	in.click("#save")
	in.sees("#facts", "never expires")
	assert.JSONEq(t, fmt.Sprintf(`{"key": %q, "value": "edited", "metadata": "<b>"}`, markupKey), in.stored("<"))

	in.click("#delete")
	in.screenshot("delete")
	in.click("#keep")
	assert.NotEqual(t, "null", in.stored("<"))
	in.click("#delete")
	in.click("#confirm")
	in.sees("#message", "Deleted "+markupKey)
	assert.Equal(t, "null", in.stored("<"))

	// Saving changes nothing that the user did not: bytes, line endings, a near expiry, or what the app wrote meanwhile.
	for _, key := range []string{"avatar", "draft"} {
		in.open(key)
		in.click("#edit")
		harness.Eval[any](t, in.tab, `kv.import([{ key: "draft", value: "newer\r\n", expiration: Date.now() / 1000 + 50 }])`)
		before := in.stored(key)
		in.click("#save")
		in.sees("#message", "Saved")
		assert.Equal(t, before, in.stored(key))
		in.click("#back")
	}
}

func TestInspectorWorksByKeyboard(t *testing.T) {
	in := openInspector(t)
	in.press(kb.Tab + kb.Enter + "typed" + kb.Tab + "by hand" + kb.Tab + kb.Tab + kb.Enter)
	in.sees("#value", "by hand")
	in.press(kb.Escape)
	in.sees("#usage", "64 keys")
	in.press(kb.Tab + kb.Tab + kb.Tab + kb.Tab + "typ")
	in.sees("#keys bdi", "typed")
	in.press(kb.Tab + kb.Enter)
	in.sees("#facts", "·")
	for range 2 { // Back to Delete, and from Keep back to its confirmation.
		in.tab.Do(t, chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(8)), chromedp.KeyEvent(kb.Enter))
	}
	in.sees("#message", "Deleted typed")
}

func TestInspectorMovesFiles(t *testing.T) {
	in, dir := openInspector(t), t.TempDir()
	in.tab.Do(t, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
		return err
	}))
	exported := filepath.Join(dir, "kv-export.json")
	before := harness.Eval[any](t, in.tab, `kv.export()`)
	in.click("#export")
	in.sees("#message", "Exported 63 keys")
	require.Eventually(t, func() bool { _, err := os.Stat(exported); return err == nil }, 30*time.Second, 20*time.Millisecond)

	harness.Eval[any](t, in.tab, `kv.clear()`)
	in.sees("#usage", "0 keys")
	harness.Eval[any](t, in.tab, `new MutationObserver(() => globalThis.shown ||= !$("#progress").hidden && $("#progress").value).observe($("#progress"), { attributes: true })`)
	in.tab.Do(t, chromedp.SetUploadFiles(node("#file"), []string{exported}))
	in.sees("#message", "Imported 63 keys")
	in.sees("#usage", "63 keys")
	assert.Equal(t, before, harness.Eval[any](t, in.tab, `kv.export()`))
	assert.Equal(t, 63, harness.Eval[int](t, in.tab, `shown`), "the progress bar showed")

	require.NoError(t, os.WriteFile(exported, []byte(`[{"key": "<b>", "vaule": ""}]`), 0o644))
	in.tab.Do(t, chromedp.SetUploadFiles(node("#file"), []string{exported}))
	in.sees("#message", `entry 0 (key "<b>"): unknown field "vaule"`)

	harness.Eval[any](t, in.tab, `void (globalThis.Capacitor = { isNativePlatform: () => true }, navigator.clipboard.writeText = async (text) => globalThis.copied = text)`)
	in.click("#export")
	in.sees("#message", "to the clipboard")
	assert.Equal(t, before, harness.Eval[any](t, in.tab, `JSON.parse(copied)`))
}
