package harness

import (
	"bytes"
	"compress/gzip"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// DownloadSizes returns the gzipped KB of the wasm, and of the root module as an app's bundler would minify it.
func DownloadSizes(t testing.TB) (wasm, root float64) {
	binary, err := os.ReadFile(Path("dist", "kv.wasm"))
	require.NoError(t, err)
	bundle := Run(t, Path(), Path("node_modules", ".bin", "esbuild"), "dist/index.js", "--bundle", "--minify", "--format=esm")
	return gzippedKB(t, binary), gzippedKB(t, []byte(bundle))
}

func gzippedKB(t testing.TB, content []byte) float64 {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := packer.Write(content)
	require.NoError(t, err)
	require.NoError(t, packer.Close())
	return float64(packed.Len()) / 1000
}
