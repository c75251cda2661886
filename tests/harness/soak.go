//go:build soak

package harness

// Scale picks the size of a test: the first for `make test`, the second for `make soak`.
func Scale(_, soak int) int { return soak }
