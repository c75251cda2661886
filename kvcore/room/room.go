// Package room chooses the form of a value: the fastest that the room left allows.
//
// No browser tells its quota or its use, so both are estimates. Being wrong costs
// speed or room and never data: a write that the quota refuses is tried again in a
// smaller form.
//
// Costs are in code units. WebKit charges twice for a string that is not Latin-1.
package room

const (
	// Quota is what Chromium and WebKit both allow an origin.
	Quota = 5 << 20

	light = Quota / 10 // below this, values are stored as they are
)

// AsIs reports whether a value of size bytes is to be stored as it is, and not packed, in a storage of which used is taken.
func AsIs(used, size int) bool {
	// The second is for an app that keeps all of its state in one document.
	return used+size <= light || used <= light/10 && size <= 2*light
}
