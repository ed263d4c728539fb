package pathname

import "strings"

// LeadsThrough reports whether the path has such a name in it. The names that lead to root do not count.
func LeadsThrough(path, root string, such func(name string) bool) bool {
	if Within(path, root) {
		path = path[len(root):]
	}
	for name := range strings.SplitSeq(path, "/") {
		if such(name) {
			return true
		}
	}
	return false
}
