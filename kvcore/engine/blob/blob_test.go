package blob_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"kvwasm/kvcore/engine/blob"
)

var last = blob.Blob{ID: 7, Size: blob.PartBytes + 4}

func TestAPartIsTiedToItsBlobAndItsPlace(t *testing.T) {
	file := last.Seal(1, []byte("tail"))
	assert.Equal(t, "tail", string(last.Open(1, file)))
	assert.Nil(t, blob.Blob{ID: 9, Size: last.Size}.Open(1, file))
	assert.Nil(t, blob.Blob{ID: 7, Size: 4}.Open(0, file))
	for bit := range 8 * len(file) {
		flipped := slices.Clone(file)
		flipped[bit/8] ^= 1 << (bit % 8)
		assert.Nil(t, last.Open(1, flipped))
		assert.Nil(t, last.Open(1, file[:bit/8]))
	}
}

func FuzzPart(f *testing.F) {
	f.Add(last.Seal(1, []byte("tail")))
	f.Fuzz(func(t *testing.T, file []byte) {
		assert.Contains(t, []string{"", "tail"}, string(last.Open(1, file)))
	})
}
