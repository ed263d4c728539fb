package rules

import (
	"slices"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/places"
	"github.com/bulkhead/bulkhead/paths"
)

// Secret reports whether the file at path is zero-access, and so must not be opened.
func (s *Set) Secret(disk *paths.Disk, path string) (secret bool) {
	// A task runner's call opens only such a file, which no built-in entry names. Compiling them would be half of its cost.
	if dir, name := pathname.Split(path); len(s.layers) == 0 && dir == s.at.Root && slices.Contains(places.TaskFiles[:], name) {
		return false
	}
	s.covering(s.onAccess(), disk, path, paths.File, func(e *pathEntry, _ string) { secret = secret || e.rule.category == ZeroAccess })
	return secret
}

// UsersSecret reports whether an entry of the user's own makes the file zero-access. A secret
// that only a built-in rule protects may be loaded, and seen masked. The user's has no exception.
func (s *Set) UsersSecret(disk *paths.Disk, path string) (secret bool) {
	s.covering(s.onAccess(), disk, path, paths.File, func(e *pathEntry, _ string) { secret = secret || e.isUsersSecret() })
	return secret
}

// SecretPlaces returns the path that each zero-access entry of the user's own spells out, before any wildcard.
func (s *Set) SecretPlaces() (prefixes []string) {
	for _, e := range s.onAccess().entries {
		if e.isUsersSecret() && !e.pattern.Floats() {
			prefixes = append(prefixes, e.pattern.Prefix())
		}
	}
	return prefixes
}

// Masks reports whether secrets are masked in what calls print. That guards the
// user's own entries too, so it holds without the built-in rules.
func (s *Set) Masks() bool { return s.inForce(maskRule(), true) != nil }
