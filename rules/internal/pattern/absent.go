package pattern

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/sys"
	"github.com/bulkhead/bulkhead/paths"
)

// A directory with more names than this is cheaper to ask about name by name.
const maxListed = 200

// isAbsent reports whether nothing is at the start of path, below the project or
// home. Nearly every anchored pattern starts with a name that is missing from one
// of those two, so listing them spares a system call for each.
func (call *callCache) isAbsent(d *paths.Disk, path string) bool {
	for i, dir := range [...]string{d.Project, d.Home} {
		if path == dir || !pathname.Within(path, dir) {
			continue
		}
		if !call.listed[i] {
			call.names[i], call.listed[i] = shortListing(dir), true
		}
		first, _, _ := strings.Cut(pathname.Below(path, dir), "/")
		// A file system may ignore letter case, and the form of an accent.
		isPlain := utf8.RuneCountInString(first) == len(first)
		return isPlain && call.names[i] != nil && !slices.ContainsFunc(call.names[i], func(name string) bool {
			return len(name) == len(first) && strings.EqualFold(name, first)
		})
	}
	return false
}

// shortListing returns the names in a directory, or nil if it has too many or cannot be read.
func shortListing(dir string) (names []string) {
	err := sys.ReadDir(dir, func(name []byte, _ uint32) bool {
		names = append(names, string(name))
		return len(names) < maxListed
	})
	if err != nil || len(names) == maxListed {
		return nil
	}
	return names
}
