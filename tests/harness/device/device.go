// Package device is the native side of a Capacitor app, for tests without a phone.
//
// A page gets start.js, which stands in for the WebView, and then Capacitor's real
// native-bridge.js. Bridge messages are posted back here and answered from real
// files and loopback servers. The behaviour was read in the Java, Kotlin and Swift
// of Capacitor 9, its Filesystem plugin and Ionic's filesystem libraries 1.1. The
// wording of errors that come from the operating system is approximate.
package device

import (
	"context"
	_ "embed" // For start.js.
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// Config describes a device.
type Config struct {
	Platform    string // "android" or "ios".
	Disk        string // The folder that stands for the phone's "/".
	NodeModules string
	Delay       time.Duration
	HTTP        bool                   // Whether CapacitorHttp patches fetch and XMLHttpRequest.
	Reachable   func(port string) bool // The loopback ports that native requests may go to.
}

// A Device serves a site as a Capacitor app would.
type Device struct {
	Config
	ios    bool
	life   context.Context
	site   http.Handler
	script []byte
	client *http.Client
	serial sync.Mutex // iOS runs plugin calls on one queue; Android runs them side by side.
}

//go:embed start.js
var startScript string

var bridgeScripts = map[string]string{
	"android": "@capacitor/android/capacitor/src/main/assets/native-bridge.js",
	"ios":     "@capacitor/ios/Sources/Capacitor/assets/native-bridge.js",
}

// New returns a device whose native requests end when life does.
func New(life context.Context, site http.Handler, config Config) (*Device, error) {
	d := &Device{Config: config, ios: config.Platform == "ios", life: life, site: site, client: newClient(config.Reachable)}
	bridge, err := os.ReadFile(filepath.Join(d.NodeModules, bridgeScripts[d.Platform]))
	if err != nil {
		return nil, err
	}
	settings, err := json.Marshal(object{"platform": d.Platform, "http": d.HTTP, "directories": directories[d.Platform]})
	if err != nil {
		return nil, err
	}
	d.script = fmt.Appendf(nil, "{\nconst settings = %s;\n%s}\n%s", settings, startScript, bridge)
	for name, folder := range directories[d.Platform] {
		if d.ios && name == "LIBRARY_NO_CLOUD" { // Not one of the system's folders, so a new app lacks it.
			continue
		}
		if err := os.MkdirAll(d.onDisk(folder), 0o755); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// Library returns the real folder behind Directory.Library.
func (d *Device) Library() string { return d.onDisk(directories[d.Platform]["LIBRARY"]) }

func (d *Device) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch path := r.URL.Path; {
	case path == scriptPath:
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = w.Write(d.script)
	case path == "/_device_/call":
		d.serveCall(w, r)
	case strings.HasPrefix(path, filePrefix+"/"):
		d.serveFile(w, r)
	case strings.HasPrefix(path, "/_capacitor_http_interceptor_"):
		d.serveInterceptor(w, r)
	case isNavigation(r):
		d.servePage(w, r)
	default:
		d.site.ServeHTTP(w, r)
	}
}

// wait waits out the delay, and reports whether the app is still running.
func (d *Device) wait(app context.Context) bool {
	if d.Delay > 0 {
		select {
		case <-time.After(d.Delay):
		case <-app.Done():
		}
	}
	return app.Err() == nil
}

// pick chooses by platform.
func pick[T any](d *Device, android, ios T) T {
	if d.ios {
		return ios
	}
	return android
}
