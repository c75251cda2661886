package harness

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// A Tab is a page in headless Chromium.
type Tab struct {
	ctx context.Context
}

// Chromium starts a browser on a fresh profile and opens url.
func Chromium(t testing.TB, url string) *Tab {
	t.Helper()
	return ChromiumWithProfile(t, Profile(t), url)
}

// Profile returns an empty folder for a browser to keep its storage in.
func Profile(t testing.TB) string {
	// Not t.TempDir, which fails the test if a browser's helper is slow to let go.
	dir, err := os.MkdirTemp("", "kvwasm-profile-")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// ChromiumWithProfile starts a browser on a profile that may have been used before.
func ChromiumWithProfile(t testing.TB, profile, url string) *Tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(findChromium(t)),
		chromedp.UserDataDir(profile),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-component-update", true),
		// Android's WebView always sets this one.
		chromedp.Flag("enable-aggressive-domstorage-flushing", true),
		chromedp.Flag("js-flags", "--expose-gc"),
		// A group of its own lets Kill reach the process that writes the storage.
		chromedp.ModifyCmdFunc(func(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }),
	)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	return openTab(allocator, t, url)
}

func findChromium(t testing.TB) string {
	for _, name := range []string{cmp.Or(os.Getenv("CHROMIUM"), "chromium"), "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	require.Fail(t, "Chromium was not found: run `make browsers`, or set CHROMIUM to its path")
	return ""
}

func openTab(parent context.Context, t testing.TB, url string) *Tab {
	t.Helper()
	ctx, cancel := chromedp.NewContext(parent)
	t.Cleanup(cancel)
	require.NoError(t, chromedp.Do(ctx))
	tab := &Tab{ctx}
	tab.Goto(t, url)
	return tab
}

// NewTab opens url in a second tab of the same browser.
func (tab *Tab) NewTab(t testing.TB, url string) *Tab {
	t.Helper()
	return openTab(tab.ctx, t, url)
}

// Do runs chromedp actions, such as real clicks and key presses.
func (tab *Tab) Do(t testing.TB, actions ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, time.Minute)
	defer cancel()
	require.NoError(t, chromedp.Do(ctx, actions...))
}

// Goto implements Page.
func (tab *Tab) Goto(t testing.TB, url string) {
	t.Helper()
	tab.Do(t, chromedp.Navigate(url))
}

// Reload implements Page.
func (tab *Tab) Reload(t testing.TB) {
	t.Helper()
	tab.Do(t, chromedp.Reload())
}

// AwaitReload calls cause, and waits until the page has been loaded again by something else.
func (tab *Tab) AwaitReload(t testing.TB, cause func()) {
	t.Helper()
	before := Eval[string](t, tab, "`${performance.timeOrigin}`")
	cause()
	require.Eventually(t, func() bool {
		now, err := tab.evaluate("`${performance.timeOrigin}`") // It fails while the page is between the two.
		return err == nil && now != before
	}, 30*time.Second, 20*time.Millisecond)
}

func (tab *Tab) evaluate(expression string) (string, error) {
	return chromedp.Run(tab.ctx, chromedp.Evaluate[string](expression, chromedp.EvalAwaitPromise))
}

// ColourScheme makes the page prefer "light" or "dark".
func (tab *Tab) ColourScheme(t testing.TB, scheme string) {
	t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	tab.Do(t, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
		return err
	}))
}

// Locale sets the default of Intl, such as "de_DE". Chromium takes from the environment only those that it has menus for.
func (tab *Tab) Locale(t testing.TB, locale string) {
	t.Helper()
	tab.Do(t, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: locale})
		return err
	}))
}

// Screenshot saves name.png in the folder that SCREENSHOTS names, if it is set.
func (tab *Tab) Screenshot(t testing.TB, name string) {
	t.Helper()
	if dir := os.Getenv("SCREENSHOTS"); dir != "" {
		png, err := chromedp.Run(tab.ctx, chromedp.CaptureScreenshot())
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, name+".png"), png, 0o644))
	}
}

// Quit closes the browser as a user would.
func (tab *Tab) Quit(t testing.TB) {
	t.Helper()
	require.NoError(t, chromedp.Cancel(tab.ctx))
}

// Kill ends all of the browser's processes at once, with no chance to save.
func (tab *Tab) Kill(t testing.TB) {
	t.Helper()
	browser := chromedp.FromContext(tab.ctx).Browser
	require.NoError(t, syscall.Kill(-browser.Process().Pid, syscall.SIGKILL))
	<-browser.LostConnection
	_ = chromedp.Cancel(tab.ctx) // It reaps the process, and has only the kill to report.
}
