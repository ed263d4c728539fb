// Package warm grows the main stack once, to what an ordinary call needs. It is
// imported for that effect alone.
//
// Each doubling of a stack looks up every frame on it, in tables that a new
// process has yet to page in. That would cost a hook more than its analysis
// does. This package imports nothing, so it runs before most other
// initialisers, while the stack is nearly empty.
package warm

func init() { grow(0) } //nolint:gochecknoinits // running early is the point

// grow needs a large frame, but touches none of it if at is 0.
//
//go:noinline
func grow(at int) byte {
	if at == 0 {
		return 0
	}
	var room [24 << 10]byte
	return room[at]
}
