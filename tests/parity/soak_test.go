//go:build soak

package parity

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"kvwasm/tests/harness"
)

func TestARealTTLRunsOut(t *testing.T) {
	sides := map[string]side{"workerd": workerd(t), "kvwasm": kvwasm(harness.Chromium(t, harness.ServePackage(t).URL))}
	for _, s := range sides {
		s(t, "startTTL")
	}
	for _, step := range []struct {
		wait    time.Duration
		visible bool
	}{{50 * time.Second, true}, {11 * time.Second, false}} {
		time.Sleep(step.wait)
		for name, s := range sides {
			assert.Equal(t, []bool{step.visible, step.visible}, ask[[]bool](t, s, "seeTTL"), name)
		}
	}
}
