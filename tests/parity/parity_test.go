// Package parity runs the same checks on kvwasm, in both engines, and on a real workerd binding.
package parity

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/tests/harness"
)

// A side runs one of the functions in checks.js, and returns its result as JSON.
type side func(t *testing.T, check string, args ...any) []byte

func ask[T any](t *testing.T, s side, check string, args ...any) (result T) {
	t.Helper()
	require.NoError(t, json.Unmarshal(s(t, check, args...), &result))
	return result
}

func workerd(t *testing.T) side {
	server := harness.StartNode(t, harness.Path(), "tests/parity/workerd.js")
	return func(t *testing.T, check string, args ...any) []byte {
		request, err := json.Marshal(append([]any{check}, args...))
		require.NoError(t, err)
		response, err := http.Post(server.URL, "application/json", bytes.NewReader(request))
		require.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.Equal(t, http.StatusOK, response.StatusCode, "%s", body)
		return body
	}
}

func kvwasm(page harness.Page) side {
	return func(t *testing.T, check string, args ...any) []byte {
		return harness.Call[json.RawMessage](t, page, "parity/page.js", "check", append([]any{check}, args...)...)
	}
}

func onEverySide(t *testing.T, forms []string, test func(*testing.T, side)) {
	t.Run("workerd", func(t *testing.T) { test(t, workerd(t)) })
	harness.OnEachEngine(t, func(t *testing.T, engine harness.Engine) {
		page := engine.Open(t, harness.ServePackage(t).URL)
		for _, form := range forms {
			harness.Call[any](t, page, "parity/page.js", "setForm", form)
			t.Run(form, func(t *testing.T) { test(t, kvwasm(page)) })
		}
	})
}

func TestContractsAndEdges(t *testing.T) {
	onEverySide(t, []string{"as it is", "packed", "in the log", "in files"}, func(t *testing.T, s side) {
		t.Run("contracts", func(t *testing.T) {
			passed := []string{"passed"}
			assert.Equal(t, [][]string{slices.Repeat(passed, 6), slices.Repeat(passed, 18)}, ask[[][]string](t, s, "contracts"))
		})
		names := ask[[]string](t, s, "edgeNames")
		require.NotEmpty(t, names)
		for i, name := range names {
			t.Run(name, func(t *testing.T) {
				outcome := ask[struct{ Got, Expected string }](t, s, "edge", i)
				assert.Equal(t, outcome.Expected, outcome.Got)
			})
		}
	})
}

func TestRandomHistoriesAgree(t *testing.T) {
	const calls = 1000
	page := harness.Chromium(t, harness.ServePackage(t).URL)
	theirs, ours := workerd(t), kvwasm(page)
	refused, total := 0, 0
	for seed := range harness.Scale(3, 100) {
		t.Run("seed "+strconv.Itoa(seed), func(t *testing.T) {
			harness.Call[any](t, page, "parity/page.js", "setForm", []string{"as it is", "packed", "changing"}[seed%3])
			want, got := ask[[]string](t, theirs, "history", seed, calls), ask[[]string](t, ours, "history", seed, calls)
			require.Len(t, got, calls)
			for i := range want {
				require.Equal(t, want[i], got[i], "call %d", i)
				if total++; strings.HasSuffix(got[i], "=> refused") {
					refused++
				}
			}
		})
	}
	t.Logf("%d calls agreed, of which both refused %d", total, refused)
	assert.Less(t, refused, total/2, "too few calls did anything")
}
