package wire_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"kvwasm/kvcore/engine/wire"
)

func TestFieldsComeBackAndAnyCutIsBad(t *testing.T) {
	var w wire.Writer
	w.Numbers(math.MaxUint64, 300)
	w.Bytes([]byte("text"))
	for size := range len(w) + 1 {
		r := wire.Reader{Rest: w[:size]}
		got := []any{r.Number(), r.UpTo(300), string(r.Bytes())}
		if assert.Equal(t, size < len(w), r.Bad); !r.Bad {
			assert.Equal(t, []any{uint64(math.MaxUint64), 300, "text"}, got)
		}
	}
}

func TestACountCannotExceedWhatIsLeft(t *testing.T) {
	r := wire.Reader{Rest: []byte{3, 0, 0}}
	assert.Zero(t, r.Count())
	assert.True(t, r.Bad)
}
