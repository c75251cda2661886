package example

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/tests/harness"
)

// serveDemo starts `make demo`, with a cloud of its own, behind a proxy that adds page.js to the page.
func serveDemo(t *testing.T) *harness.Site {
	t.Setenv("PORT", "0")
	demo, err := url.Parse(harness.StartNode(t, harness.Path(), "scripts/demo.js").URL)
	require.NoError(t, err)
	site := harness.Serve(t, &httputil.ReverseProxy{ModifyResponse: addScript, Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(demo)
		r.Out.Header.Del("Accept-Encoding")
	}})
	site.Handle("/page.js", http.FileServer(http.Dir(".")))
	return site
}

func addScript(response *http.Response) error {
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
		return nil
	}
	page, err := io.ReadAll(response.Body)
	// It plays the network, so it goes ahead of the hook.
	page = bytes.Replace(page, []byte("<head>"), []byte(`<head><script src="/page.js"></script>`), 1)
	response.Body = io.NopCloser(bytes.NewReader(page))
	response.Header.Del("Content-Length")
	return err
}

// notesApp uses the app on any engine.
type notesApp struct {
	*testing.T
	page harness.Page
}

func (app notesApp) run(script string, args ...any) {
	app.Helper()
	harness.Eval[any](app, app.page, "void await ("+fmt.Sprintf(script, args...)+")")
}

func (app notesApp) waitFor(expression string, args ...any) {
	app.Helper()
	harness.WaitFor(app, app.page, fmt.Sprintf(expression, args...))
}

func (app notesApp) sees(selector, text string) {
	app.Helper()
	app.waitFor(`$(%q)?.textContent === %q`, selector, text)
}

func (app notesApp) click(selector string) { app.Helper(); app.run(`$(%q).click()`, selector) }

func (app notesApp) waitForStart() {
	app.Helper()
	app.waitFor(`!$("#save").disabled && $("kv-inspector").kv && !$("main").textContent.includes("Loading…")`)
}

func (app notesApp) reload() {
	app.Helper()
	app.page.Reload(app)
	app.waitForStart()
}

func (app notesApp) typeText(text string) {
	app.run(`Object.assign($("#text"), { value: %q }).dispatchEvent(new Event("input"))`, text)
}

func (app notesApp) waitForDraft(text string) {
	app.Helper()
	app.waitFor(`await $("kv-inspector").kv.api.get("draft") === %q`, text)
}

func (app notesApp) save(text string) {
	app.Helper()
	app.typeText(text)
	app.click("#save")
	app.sees("#notes li p", text)
	app.waitFor(`!$("#compose fieldset").disabled`)
}

func (app notesApp) share(nth int) {
	app.Helper()
	app.click(fmt.Sprintf("#notes li:nth-child(%d) .share", nth))
	app.sees("#status", "Shared.")
}

// waitForPhoto scrolls to a photo, which loads only then.
func (app notesApp) waitForPhoto(selector string, width int) {
	app.Helper()
	app.waitFor(`$(%[1]q)?.scrollIntoView(), $(%[1]q)?.complete && $(%[1]q).naturalWidth === %d`, selector, width)
}

func (app notesApp) texts(selector string) []string {
	return harness.Eval[[]string](app, app.page,
		fmt.Sprintf(`[...document.querySelectorAll(%q)].map((element) => element.textContent)`, selector))
}

func (app notesApp) stored(prefix string) []string {
	return harness.Eval[[]string](app, app.page, fmt.Sprintf(`storedKeys(%q)`, prefix))
}

func (app notesApp) draft() string { return harness.Eval[string](app, app.page, `$("#text").value`) }
