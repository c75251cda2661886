//go:build !soak

package harness

// Scale picks the size of a test: the first for `make test`, the second for `make soak`.
func Scale(quick, _ int) int { return quick }
