package harness

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// A Browser is a page whose whole browser can be ended.
type Browser interface {
	Page
	// Quit closes it, after giving it the chance to save.
	Quit(t testing.TB)
	// Kill ends all of its processes at once.
	Kill(t testing.TB)
}

// An Engine is Chromium, as on Android, or WebKit, as on iOS.
type Engine struct {
	Name string
	// Start starts a browser on a profile that may have been used before.
	Start func(t testing.TB, profile, url string) Browser
}

// Open starts a browser on a fresh profile.
func (e Engine) Open(t testing.TB, url string) Browser {
	t.Helper()
	return e.Start(t, Profile(t), url)
}

// Engines returns the engines that ENGINES names: "chromium", the default, or "all".
func Engines(t testing.TB) []Engine {
	engines := []Engine{{"Chromium", func(t testing.TB, profile, url string) Browser { return ChromiumWithProfile(t, profile, url) }}}
	require.Contains(t, []string{"", "chromium", "all"}, os.Getenv("ENGINES"))
	if os.Getenv("ENGINES") == "all" {
		engines = append(engines, Engine{"WebKit", func(t testing.TB, profile, url string) Browser { return WebKit(t, profile, url) }})
	}
	return engines
}

// OnEachEngine runs a subtest for each of [Engines].
func OnEachEngine(t *testing.T, test func(*testing.T, Engine)) {
	for _, engine := range Engines(t) {
		t.Run(engine.Name, func(t *testing.T) { test(t, engine) })
	}
}
