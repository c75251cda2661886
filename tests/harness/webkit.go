package harness

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// A Window is WebKitGTK's MiniBrowser. Its WebDriver sessions forget their
// storage, so it is run as a user would run it, behind a proxy that adds a
// script to each page. The script asks for expressions and posts their values.
type Window struct {
	*agent
	stop func(syscall.Signal)
}

type agent struct {
	url         string
	loaded      chan struct{}
	expressions chan string
	values      chan string
}

const agentScript = `addEventListener("load", async () => {
	const post = fetch.bind(window);
	for (let path = "/agent/loaded", body = ""; ; path = "/agent/value") {
		const expression = await (await post(path, { method: "POST", body })).text();
		if (expression.startsWith("location.")) return (0, eval)(expression);
		body = await (0, eval)(expression);
	}
})`

// agents keeps one proxy for each site, so that a restarted browser finds the same origin.
var agents sync.Map

func agentFor(t testing.TB, site *url.URL) *agent {
	if known, ok := agents.Load(site.Host); ok {
		return known.(*agent)
	}
	a := &agent{loaded: make(chan struct{}, 1), expressions: make(chan string), values: make(chan string, 1)}
	proxy := &httputil.ReverseProxy{ModifyResponse: addAgent, Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(&url.URL{Scheme: site.Scheme, Host: site.Host})
		r.Out.Header.Del("Accept-Encoding") // A compressed page cannot be added to.
	}}

	mux := http.NewServeMux()
	mux.Handle("/", Transparent(proxy))
	mux.HandleFunc("/agent/{event}", a.serve)
	server := httptest.NewServer(mux)
	a.url = server.URL
	letPhonesReach(t, a.url)
	agents.Store(site.Host, a)
	t.Cleanup(func() {
		agents.Delete(site.Host)
		server.CloseClientConnections()
		server.Close()
	})
	return a
}

func addAgent(response *http.Response) error {
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
		return nil
	}
	asked := response.Request
	if strings.HasPrefix(asked.URL.Path, "/_capacitor_") || asked.Header.Get("Accept") == "application/octet-stream" {
		return nil // Data that a script fetched, not a page.
	}
	page, err := io.ReadAll(response.Body)
	// The script has to get past a CSP, so only Chromium tests what one blocks.
	page = bytes.ReplaceAll(page, []byte("script-src "), []byte("script-src 'unsafe-inline' 'unsafe-eval' "))
	response.Body = io.NopCloser(bytes.NewReader(append(page, "<script>"+agentScript+"</script>"...)))
	for _, header := range []string{"Content-Length", "Etag", "Last-Modified"} {
		response.Header.Del(header)
	}
	return err
}

func (a *agent) serve(w http.ResponseWriter, r *http.Request) {
	if body, _ := io.ReadAll(r.Body); r.PathValue("event") == "loaded" {
		a.loaded <- struct{}{}
	} else {
		a.values <- string(body)
	}
	select {
	case expression := <-a.expressions:
		_, _ = io.WriteString(w, expression)
	case <-r.Context().Done():
	}
}

// WebKit starts a browser on a profile, with env added to its environment, and opens a URL.
func WebKit(t testing.TB, profile, rawURL string, env ...string) *Window {
	t.Helper()
	browsers, _ := filepath.Glob("/usr/lib/*/webkit2gtk-4.*/MiniBrowser")
	require.NotEmpty(t, browsers, "WebKitGTK was not found: run `make browsers ENGINES=all`")
	site, err := url.Parse(rawURL)
	require.NoError(t, err)

	window := &Window{agent: agentFor(t, site)}
	cmd := exec.Command(browsers[0], window.url+site.RequestURI())
	cmd.Env = append([]string{
		"HOME=" + profile, "DISPLAY=" + display(t), "PATH=" + os.Getenv("PATH"),
		"NO_AT_BRIDGE=1", "WEBKIT_DISABLE_COMPOSITING_MODE=1", "JSC_useSharedArrayBuffer=true",
	}, env...)
	window.stop = Start(t, cmd)
	window.awaitLoad(t)
	return window
}

// display starts an X server and returns its name.
func display(t testing.TB) string {
	cmd := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	stop := Start(t, cmd)
	t.Cleanup(func() { stop(syscall.SIGTERM) }) // So that it removes its socket.
	number, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	return ":" + strings.TrimSpace(number)
}

func (w *Window) awaitLoad(t testing.TB) {
	t.Helper()
	select {
	case <-w.loaded:
	case <-time.After(time.Minute):
		require.Fail(t, "WebKit did not load the page")
	}
}

// Goto implements Page, for URLs of the site that the browser was started on.
func (w *Window) Goto(t testing.TB, rawURL string) {
	t.Helper()
	site, err := url.Parse(rawURL)
	require.NoError(t, err)
	w.assign(t, site.RequestURI())
}

func (w *Window) assign(t testing.TB, address string) {
	t.Helper()
	w.expressions <- "location.assign(" + toJSON(t, address) + ")"
	w.awaitLoad(t)
}

// Reload implements Page.
func (w *Window) Reload(t testing.TB) {
	t.Helper()
	w.expressions <- "location.reload()"
	w.awaitLoad(t)
}

func (w *Window) evaluate(expression string) (string, error) {
	timeout := time.After(10 * time.Minute)
	select {
	case w.expressions <- expression:
	case <-timeout:
		return "", errors.New("WebKit is not listening")
	}
	select {
	case value := <-w.values:
		return value, nil
	case <-timeout:
		return "", errors.New("WebKit did not answer")
	}
}

// Quit implements Browser. MiniBrowser has no orderly exit to ask for, so this outwaits its flush timer.
func (w *Window) Quit(testing.TB) {
	time.Sleep(2 * time.Second)
	w.stop(syscall.SIGTERM)
}

// Kill implements Browser.
func (w *Window) Kill(testing.TB) { w.stop(syscall.SIGKILL) }
