package harness

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// A Page is a browser tab, on either engine.
type Page interface {
	// Goto loads a URL and waits for it.
	Goto(t testing.TB, url string)
	// Reload loads the page again, with nothing left of its scripts.
	Reload(t testing.TB)
	// evaluate awaits an expression whose value is a string.
	evaluate(expression string) (string, error)
}

// Eval awaits a JavaScript expression and returns its value by way of JSON.
// The test fails if it throws.
func Eval[T any](t testing.TB, page Page, expression string) T {
	t.Helper()
	reply, err := page.evaluate(`(async () => (` + expression + `))().then(
		(value) => JSON.stringify({ value }),
		(error) => JSON.stringify({ error: String(error) + "\n" + error?.stack }))`)
	require.NoError(t, err, expression)
	var result struct {
		Value T
		Error string
	}
	require.NoError(t, json.Unmarshal([]byte(reply), &result), reply)
	if result.Error != "" {
		require.Fail(t, result.Error)
	}
	return result.Value
}

// Call calls a function exported by a module below tests/.
func Call[T any](t testing.TB, page Page, module, function string, args ...any) T {
	t.Helper()
	return Eval[T](t, page, fmt.Sprintf(`(await import(%s))[%s](...%s)`,
		toJSON(t, "/tests/"+module), toJSON(t, function), toJSON(t, append([]any{}, args...))))
}

// WaitFor waits until an expression is truthy.
func WaitFor(t testing.TB, page Page, expression string) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !Eval[bool](t, page, "!!("+expression+")"); {
		require.True(t, time.Now().Before(deadline), "still false: %s", expression)
		time.Sleep(20 * time.Millisecond)
	}
}

// RunSuite runs a module below tests/ whose default export maps test names to
// functions. Each is a subtest, starts on empty storage and is passed args.
func RunSuite(t *testing.T, page Page, module string, args ...any) {
	t.Helper()
	suite := fmt.Sprintf(`(await import(%s)).default`, toJSON(t, "/tests/"+module))
	names := Eval[[]string](t, page, "Object.keys("+suite+")")
	require.NotEmpty(t, names)
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			Eval[any](t, page, fmt.Sprintf(`localStorage.clear(), void await %s[%s](...%s)`,
				suite, toJSON(t, name), toJSON(t, append([]any{}, args...))))
		})
	}
}

func toJSON(t testing.TB, value any) string {
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

// LeaveSecureContext loads the page again from an address that browsers do not take for loopback, although it is.
func LeaveSecureContext(t testing.TB, page Page) {
	t.Helper()
	address := Eval[string](t, page, `location.href.replace("127.0.0.1", "[::ffff:127.0.0.1]")`)
	if window, ok := page.(*Window); ok {
		window.assign(t, address)
	} else {
		page.Goto(t, address)
	}
	require.False(t, Eval[bool](t, page, "isSecureContext"))
}
