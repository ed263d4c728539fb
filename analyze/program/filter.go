package program

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bulkhead/bulkhead/paths"
)

const anyDepth = 1 << 30

func isDir(e *paths.Entry) bool { return e.Kind&paths.Dir != 0 }

// notDir reports whether the entry may be anything but a directory.
func notDir(e *paths.Entry) bool { return e.Kind != paths.Dir }

func never(*paths.Entry) bool { return false }

func isHidden(e *paths.Entry) bool { return e.Depth > 0 && strings.HasPrefix(e.Name, ".") }

// isSearchable reports whether a search opens the entry: it passes over the links and devices that it finds.
func isSearchable(e *paths.Entry) bool {
	return e.Kind&paths.File != 0 || e.Depth == 0 && notDir(e)
}

// reachesAny reports whether a walk of the tree yields anything.
func reachesAny(view paths.View, tree paths.Tree) (found bool) {
	view.Walk(&tree, paths.Search{Found: func(*paths.Entry) bool {
		found = true
		return false
	}})
	return found
}

// both joins two tests, of which the first may be nil.
func both(first, second func(*paths.Entry) bool) func(*paths.Entry) bool {
	if first == nil {
		return second
	}
	return func(e *paths.Entry) bool { return first(e) && second(e) }
}

// A nameFilter takes in or leaves out what its pattern matches.
type nameFilter struct {
	pattern string
	include bool
}

func matchWildcard(pattern, name string) bool { return paths.Wildcard(0).Match(pattern, name) }

func matchAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matchWildcard(pattern, name) })
}

func matchAnyIgnore(patterns []string, e *paths.Entry) bool {
	return slices.ContainsFunc(patterns, func(p string) bool { return paths.MatchIgnore(p, e.Rel(), isDir(e)) })
}

// globTree returns the files that a pattern with ** and {a,b} matches, and the directory that they are below.
func globTree(pattern string, dotfiles bool) (root string, tree paths.Tree) {
	root, rest := doublestar.SplitPattern(pattern)
	dotfiles = dotfiles || strings.HasPrefix(rest, ".") || strings.Contains(rest, "/.")
	visible := func(e *paths.Entry) bool { return dotfiles || !isHidden(e) }
	levels, spans := strings.Count(rest, "/"), strings.Contains(rest, "**")
	return root, paths.Tree{
		Enter: func(e *paths.Entry) bool { return visible(e) && (spans || e.Depth <= levels) },
		Pick: func(e *paths.Entry) bool {
			return e.Depth > 0 && visible(e) && doublestar.MatchUnvalidated(strings.TrimSuffix(rest, "/"), e.Rel())
		},
	}
}
