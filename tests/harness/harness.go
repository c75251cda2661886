// Package harness starts what the end-to-end tests need: browsers, sites that
// serve the built package, and Node programs such as Miniflare. Everything
// listens on loopback and stops when its test ends.
package harness

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Path returns the absolute path of a file in the repository.
func Path(elem ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", filepath.Join(elem...))
}

// Project writes files, by their relative paths, into a new folder and returns that.
func Project(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return dir
}

// Run runs a command in dir to its end and returns what it printed.
func Run(t testing.TB, dir, name string, args ...string) string {
	t.Helper()
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s\n%s", cmd, output)
	return string(output)
}

// Start starts a command in a process group of its own. The function it
// returns signals the whole group and waits; the end of the test kills it.
func Start(t testing.TB, cmd *exec.Cmd) (stop func(syscall.Signal)) {
	t.Helper()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	require.NoError(t, cmd.Start())
	stop = func(signal syscall.Signal) {
		if cmd.ProcessState == nil {
			_ = syscall.Kill(-cmd.Process.Pid, signal)
			_ = cmd.Wait() // It reports the signal that was just sent.
		}
	}
	t.Cleanup(func() { stop(syscall.SIGKILL) })
	return stop
}

// A Server is a Node program that is listening on loopback.
type Server struct {
	URL  string
	stop func(syscall.Signal)
}

// Stop ends the server before the end of the test does.
func (s *Server) Stop() { s.stop(syscall.SIGKILL) }

var loopbackURL = regexp.MustCompile(`http://(127\.0\.0\.1|localhost):\d+`)

// StartNode runs Node in dir and waits until it prints a loopback address.
func StartNode(t testing.TB, dir string, args ...string) *Server {
	t.Helper()
	cmd := exec.Command("node", args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "NO_COLOR=1", "TMPDIR="+t.TempDir())
	cmd.Stderr = os.Stderr
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	server := &Server{stop: Start(t, cmd)}

	found := make(chan string, 1)
	go func() {
		defer close(found)
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			if url := loopbackURL.FindString(lines.Text()); url != "" && len(found) == 0 {
				found <- url
			}
		}
	}()
	select {
	case server.URL = <-found:
	case <-time.After(2 * time.Minute):
	}
	require.NotEmpty(t, server.URL, "%s printed no address", cmd)
	letPhonesReach(t, server.URL)
	return server
}
